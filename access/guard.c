#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "access/git_guard.h"
#include "access/guard.h"
#include "access/leads.h"
#include "access/local_settings.h"
#include "access/minted.h"
#include "access/owner.h"
#include "access/replace.h"
#include "access/trust.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define SETTINGS_MAX ((size_t)4 << 20)

static bool
is_guarded_itself(const struct suspect *suspect)
{
	return suspect->parent == GUARD_READ ||
	    git_part(suspect->node) != GIT_NOTHING ||
	    judge_rule(suspect->judge, RULE_GUARD, suspect->node) != NULL;
}

bool
guard_covers(const struct guards *guards, const struct suspect *suspect)
{
	const struct node *node = suspect->node;

	if (ends_with(node->name, SET_ASIDE_SUFFIX))
		return false;
	if (suspect->parent == GUARD_HOOKS)
		return !ends_with(node->name, ".sample");
	return is_guarded_itself(suspect) ||
	    table_get(&guards->led_to, node->path) >=
	    (S_ISLNK(node->st.st_mode) ? LEAD_WAY : LEAD_END);
}

static int
rename_aside(const struct node *node, char **name)
{
	const int dir = node->parent->fd;

	for (unsigned n = 0;; n++) {
		free_pointer(name);
		*name = n == 0
		    ? format("%.200s" SET_ASIDE_SUFFIX, node->name)
		    : format("%.200s.%u" SET_ASIDE_SUFFIX, node->name, n);
		if (move_name(dir, node->name, dir, *name) == 0)
			return 0;
		if (errno != EEXIST)
			return -1;
	}
}

/* The session may have taken write access to the folder away. */
static int
open_up(const struct node *folder)
{
	if (owned_by_runner(folder))
		return owner_open_folder(folder);
	return handle_chmod(folder->fd, folder->st.st_mode | S_IRWXU);
}

static bool
set_aside(struct guards *guards, const struct node *node, struct strings *moved)
{
	AUTO_FREE char *name = NULL;
	int result = rename_aside(node, &name);

	if (result == -1 && (errno == EACCES || errno == EPERM) &&
	    open_up(node->parent) == 0)
		result = rename_aside(node, &name);
	if (result == -1 && errno == ENOENT)
		return false;
	if (result == -1)
		die_errno(
		    "remove %s before your tools run it: it cannot be set aside",
		    node->path);
	strings_take(moved, path_join(node->parent->path, name));
	pthread_mutex_lock(&guards->mutex);
	strings_add_all(&guards->set_aside, WORDS(node->path, name));
	pthread_mutex_unlock(&guards->mutex);
	return true;
}

/* Puts a file of yours, with a text that has been checked, in its place. */
static void
rewrite(struct guards *guards, struct suspect suspect, const char *text,
    enum trust trust, struct strings *moved)
{
	const struct node *old = suspect.node;
	const mode_t mode = (old->st.st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR;
	const struct timespec began = minting_begin();
	const int written =
	    replace_file(old->parent->fd, old->name, text, strlen(text), mode);
	AUTO_NODE struct node node = NO_NODE;

	minting_end(began);
	if (written == -1 || node_open(&node, old->parent, old->name) == -1) {
		set_aside(guards, old, moved);
		return;
	}
	suspect.node = &node;
	trust_remember(guards, &suspect, trust);
	strings_add(moved, node.path);
}

/* What the file may hold besides answers: what it held when you last wrote it.
 */
static json_t *
known_powers(struct guards *guards, const char *path, json_t *yours)
{
	pthread_mutex_lock(&guards->mutex);
	if (guards->powers == NULL)
		guards->powers = json_object();
	if (yours != NULL &&
	    json_object_set_nocheck(guards->powers, path, yours) == -1)
		die_of_memory();

	json_t *known = json_deep_copy(json_object_get(guards->powers, path));

	pthread_mutex_unlock(&guards->mutex);
	return known != NULL ? known : json_object();
}

static enum guard
check_local_settings(
    struct guards *guards, const struct suspect *suspect, struct strings *moved)
{
	const struct node *node = suspect->node;
	/* Without an account, nothing keeps the session from writing it. */
	const bool unknown = suspect->judge->accountless && guards->in_session;
	const bool yours = !unknown && is_trusted(guards, suspect);
	AUTO_FREE char *text = node_text(node, SETTINGS_MAX);
	json_auto_t *powers = local_settings_powers(text);
	json_auto_t *known =
	    known_powers(guards, node->path, yours ? powers : NULL);

	if (yours) {
		trust_remember(guards, suspect, TRUST_GIVEN);
		return GUARD_CHECKED;
	}

	const bool harmless = json_equal(powers, known) ||
	    (powers != NULL && json_object_size(powers) == 0);

	if ((text != NULL && *text == '\0') || (harmless && unknown))
		return GUARD_NONE;

	AUTO_FREE char *cut =
	    harmless ? xstrdup(text) : local_settings_with(text, known);

	if (harmless || set_aside(guards, node, moved))
		rewrite(guards, *suspect, cut, TRUST_GIVEN, moved);
	return GUARD_SET_ASIDE;
}

/* Claude's own sandbox mounts over these, and fails if one is moved. */
static bool
is_placeholder(const struct node *node)
{
	return (node->st.st_mode & (S_IFMT | S_IWUSR)) == S_IFREG &&
	    node->st.st_size == 0 && node->st.st_nlink == 1;
}

static enum guard
distrust(
    struct guards *guards, const struct suspect *suspect, struct strings *moved)
{
	const enum git_part part = git_part(suspect->node);
	AUTO_FREE char *cut = NULL;

	if (guards->placeholders && part == GIT_NOTHING &&
	    is_placeholder(suspect->node))
		return GUARD_EMPTY;

	json_auto_t *yours = known_powers(guards, suspect->node->path, NULL);

	if (part != GIT_NOTHING &&
	    git_harmless(suspect->node, part, suspect->project, yours, &cut))
		return part == GIT_HOOKS ? GUARD_HOOKS : GUARD_NONE;
	/* The repository stays the session's to set up, so it is not trusted.
	 */
	if (set_aside(guards, suspect->node, moved) && cut != NULL)
		rewrite(guards, *suspect, cut, TRUST_NEVER, moved);
	return GUARD_SET_ASIDE;
}

enum guard
guard_passing(struct guards *guards, const struct suspect *suspect)
{
	if (!guard_covers(guards, suspect))
		return GUARD_NONE;

	const enum git_part part = git_part(suspect->node);

	if (part == GIT_FOLDER)
		return GUARD_HELD;
	return part == GIT_HOOKS && !is_trusted(guards, suspect) ? GUARD_HOOKS
								 : GUARD_READ;
}

/* Such a link has to stay, but the folder that it leads to is not guarded. */
static bool
only_on_the_way(const struct guards *guards, const struct suspect *suspect)
{
	return table_get(&guards->led_to, suspect->node->path) == LEAD_WAY &&
	    !is_guarded_itself(suspect);
}

enum guard
guard_node(struct guards *guards, const struct suspect *suspect,
    struct strings *leads, struct strings *moved)
{
	const struct node *node = suspect->node;

	if (!guard_covers(guards, suspect))
		return is_local_settings(node)
		    ? check_local_settings(guards, suspect, moved)
		    : GUARD_NONE;
	if (!is_trusted(guards, suspect))
		return distrust(guards, suspect, moved);
	trust_remember(guards, suspect, TRUST_GIVEN);
	trust_place(guards, node);

	const enum git_part part = git_part(node);

	if (part == GIT_CONFIG) {
		json_auto_t *yours = git_config_known(node);

		json_decref(known_powers(guards, node->path, yours));
		git_config_leads(node, leads);
	}
	if (S_ISLNK(node->st.st_mode) && part != GIT_POINTER &&
	    !only_on_the_way(guards, suspect))
		strings_add(leads, node->path);
	return part == GIT_FOLDER ? GUARD_HELD : GUARD_READ;
}

void
guards_free(struct guards *guards)
{
	table_free(&guards->trusted);
	table_free(&guards->led_to);
	json_decref(guards->powers);
	strings_free(&guards->set_aside);
}
