#include <ctype.h>
#include <string.h>

#include "access/git_spare.h"
#include "access/trust.h"
#include "access/twin.h"
#include "access/walk.h"

#define TEXT_MAX ((size_t)4 << 20)

struct comparison {
	struct guards *guards;
	const struct suspect *copy;
	bool at_top;
	char *text;
	enum twin result;
};

static bool
is_in_name(char letter)
{
	return letter == '.' || isalnum((unsigned char)letter);
}

/* "../tool" is out of the session's reach from your file, but not from a copy.
 */
static bool
climbs(const char *text)
{
	for (const char *at = text; (at = strstr(at, "..")) != NULL; at++)
		if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[2]))
			return true;
	return false;
}

/* The answer confirms a guess at a denied file, so one wrong guess is the last.
 */
static bool
holds(const struct node *yours, const char *text)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	static struct table missed;
	AUTO_FREE struct rights *rights = rights_read(yours->fd, &yours->st);
	AUTO_FREE char *identity = node_identity(yours);
	AUTO_FREE char *yours_text = node_text(yours, TEXT_MAX);

	if (yours_text == NULL || strlen(yours_text) != strlen(text))
		return false;
	pthread_mutex_lock(&mutex);

	const bool same =
	    table_get(&missed, identity) == 0 && equal(yours_text, text);

	if (!same && (rights == NULL || rights_entry(rights) < ACCESS_READ))
		table_set(&missed, identity, 1);
	pthread_mutex_unlock(&mutex);
	return same;
}

static enum twin
compare(struct comparison *with, const struct node *yours)
{
	const struct node *copy = with->copy->node;
	const struct suspect original = { .node = yours,
		.judge = with->copy->judge,
		.project = with->copy->project };

	if (trust_known(with->guards, &original) != TRUST_GIVEN ||
	    is_folder(yours) != is_folder(copy))
		return TWIN_NONE;
	/* The session has a say in which file is the original. */
	if (is_projects_own(with->copy) &&
	    !equal(yours->parent->path, original.project))
		return TWIN_NONE;
	if (is_folder(copy))
		return TWIN_FOLDER;
	if ((copy->st.st_mode & S_IWUSR) == 0)
		return TWIN_NONE;
	with->text = node_text(copy, TEXT_MAX);
	/* One further down can be moved anywhere as it is, with its folder. */
	if (with->text == NULL || (with->at_top && climbs(with->text)))
		return TWIN_NONE;
	if (holds(yours, with->text))
		return TWIN_SAME;
	return *with->text == '\0' ? TWIN_UNWRITTEN : TWIN_NONE;
}

static void
visit_yours(struct node *yours, void *context)
{
	struct comparison *with = context;

	with->result = compare(with, yours);
}

enum twin
twin_check(struct guards *guards, const struct suspect *suspect, char **text)
{
	const char *name;
	AUTO_FREE char *path = git_spare_original(suspect, &name);

	if (path == NULL)
		return TWIN_NONE;

	struct comparison with = { guards, suspect, strchr(name, '/') == NULL,
		NULL, TWIN_NONE };

	walk_to(path, visit_yours, &with);
	*text = with.text;
	return with.result;
}
