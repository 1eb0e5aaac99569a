#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "sync/change.h"

/* How far the diff looks for a line before it counts as removed. */
#define LOOKAHEAD 4096

bool
change_needed(const struct change *change)
{
	if (change->before == NULL || change->after == NULL)
		return change->before != change->after;
	return !equal(change->before, change->after);
}

void
change_check_writable(const struct change *change)
{
	if (change->before != NULL &&
	    ((change->mode & S_IWUSR) == 0 ||
		access(change->target, W_OK) == -1))
		die("%s is read-only, and was left alone; make it writable and run this again",
		    change->path);
}

static void
split_lines(struct strings *lines, const char *text)
{
	while (text != NULL && *text != '\0') {
		const size_t length = strcspn(text, "\r\n");

		strings_take(lines, xstrndup(text, length));
		text += length;
		text += *text == '\r';
		text += *text == '\n';
	}
}

static size_t
distance(const struct strings *lines, size_t from, const char *line)
{
	for (size_t i = 0; i < LOOKAHEAD && from + i < lines->count; i++)
		if (equal(lines->items[from + i], line))
			return i;
	return LOOKAHEAD;
}

static void
print_hunk(const struct strings *old, size_t old_from, size_t old_to,
    const struct strings *new, size_t new_from, size_t new_to)
{
	if (old_from == old_to && new_from == new_to)
		return;
	print("@@ -%zu,%zu +%zu,%zu @@", old_from + (old_to > old_from),
	    old_to - old_from, new_from + (new_to > new_from),
	    new_to - new_from);
	for (size_t i = old_from; i < old_to; i++)
		print("-%s", old->items[i]);
	for (size_t i = new_from; i < new_to; i++)
		print("+%s", new->items[i]);
}

void
change_print(const struct change *change)
{
	AUTO_STRINGS struct strings old = { 0 };
	AUTO_STRINGS struct strings new = { 0 };
	size_t i = 0, j = 0, old_from = 0, new_from = 0;

	split_lines(&old, change->before);
	split_lines(&new, change->after);
	print("--- %s", change->before != NULL ? change->path : "/dev/null");
	print("+++ %s", change->after != NULL ? change->path : "/dev/null");
	while (i < old.count && j < new.count) {
		if (equal(old.items[i], new.items[j])) {
			print_hunk(&old, old_from, i, &new, new_from, j);
			old_from = ++i;
			new_from = ++j;
		} else if (distance(&new, j, old.items[i]) <
		    distance(&old, i, new.items[j]))
			j++;
		else
			i++;
	}
	print_hunk(&old, old_from, old.count, &new, new_from, new.count);
}

int
change_apply(const struct change *change)
{
	AUTO_FREE char *parent = path_parent(change->target);
	AUTO_CLOSE int dir = open_beneath(AT_FDCWD, parent, O_THROUGH);
	const char *name = path_name(change->target);

	if (dir == -1)
		return -1;
	if (change->after == NULL)
		return unlinkat(dir, name, 0);
	return replace_file(
	    dir, name, change->after, strlen(change->after), change->mode);
}

void
change_free(struct change *change)
{
	free(change->path);
	free(change->target);
	free(change->before);
	free(change->after);
}
