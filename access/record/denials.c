#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "access/record/denials.h"

static const struct denial *
look_up(
    const struct denials *denials, const struct table *index, const char *key)
{
	const int64_t number = table_get(index, key);

	return number > 0 ? &denials->items[number - 1] : NULL;
}

const struct denial *
denial_at(const struct denials *denials, const char *path)
{
	return look_up(denials, &denials->by_path, path);
}

const struct denial *
denial_of(const struct denials *denials, const char *identity)
{
	const struct denial *denial =
	    look_up(denials, &denials->by_identity, identity);

	return denial != NULL && equal(denial->identity, identity) ? denial
								   : NULL;
}

bool
denials_have_inode(const struct denials *denials, ino_t inode)
{
	char key[sizeof("18446744073709551615")];

	if (denials->count == 0)
		return false;
	snprintf(key, sizeof(key), "%ju", (uintmax_t)inode);
	return table_get(&denials->inodes, key) != 0;
}

static void
free_denial(struct denial *denial)
{
	free(denial->path);
	free(denial->identity);
	free(denial->rule);
	free(denial->made);
}

void
denials_put(struct denials *denials, const struct denial *denial)
{
	const struct denial *old = denial_at(denials, denial->path);
	const bool named = denial->named || (old != NULL && old->named);
	const struct denial copy = { xstrdup(denial->path),
		xstrdup(denial->identity), xstrdup(named ? "" : denial->rule),
		named, denial->made != NULL ? xstrdup(denial->made) : NULL };
	const size_t i =
	    old != NULL ? (size_t)(old - denials->items) : denials->count;
	AUTO_FREE char *inode =
	    xstrndup(copy.identity, strcspn(copy.identity, ":"));

	if (old != NULL)
		free_denial(&denials->items[i]);
	else
		denials->items = xreallocarray(
		    denials->items, ++denials->count, sizeof(copy));
	denials->items[i] = copy;
	table_set(&denials->by_path, copy.path, (int64_t)i + 1);
	table_set(&denials->by_identity, copy.identity, (int64_t)i + 1);
	table_set(&denials->inodes, inode, 1);
}

void
denials_put_all(struct denials *denials, const struct denials *more)
{
	for (size_t i = 0; i < more->count; i++)
		denials_put(denials, &more->items[i]);
}

void
denials_keep(struct denials *denials,
    bool (*keep)(const struct denial *, const void *), const void *context)
{
	struct denials kept = { 0 };

	for (size_t i = 0; i < denials->count; i++)
		if (keep(&denials->items[i], context))
			denials_put(&kept, &denials->items[i]);
	denials_free(denials);
	*denials = kept;
}

void
denials_free(struct denials *denials)
{
	for (size_t i = 0; i < denials->count; i++)
		free_denial(&denials->items[i]);
	free(denials->items);
	table_free(&denials->by_path);
	table_free(&denials->by_identity);
	table_free(&denials->inodes);
	*denials = (struct denials){ 0 };
}
