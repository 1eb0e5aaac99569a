#include "access/guard.h"
#include "access/aside.h"
#include "access/git_guard.h"
#include "access/git_spare.h"
#include "access/leads.h"
#include "access/local_settings.h"
#include "access/replace.h"
#include "access/twin.h"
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
	if (suspect->parent == GUARD_LOOSE)
		return is_folder(node) || !ends_with(node->name, ".sample");
	return is_guarded_itself(suspect) ||
	    table_get(&guards->led_to, node->path) >=
	    (S_ISLNK(node->st.st_mode) ? LEAD_WAY : LEAD_END);
}

/* What the file may hold besides answers: what you last wrote there. */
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
		put_checked(guards, *suspect, cut, TRUST_GIVEN, moved);
	return GUARD_SET_ASIDE;
}

/* Claude's own sandbox mounts over these, and fails if one is moved. */
static bool
is_placeholder(const struct node *node)
{
	return (node->st.st_mode & (S_IFMT | S_IWUSR)) == S_IFREG &&
	    node->st.st_size == 0 && node->st.st_nlink == 1;
}

/*
 * By another session's keeper, which would otherwise take turns with us. A
 * chmod makes an entry read-only too, and a descriptor from before stays good.
 */
static bool
is_copied_already(const struct suspect *suspect)
{
	return owned_by_you(suspect->node) && suspect->node->st.st_nlink == 1 &&
	    suspect->rights != NULL &&
	    rights_entry(suspect->rights) != ACCESS_WRITE &&
	    !has_writer(suspect->node->fd);
}

static enum guard
distrust_git(
    struct guards *guards, const struct suspect *suspect, struct strings *moved)
{
	const enum git_part part = git_part(suspect->node);
	json_auto_t *yours = known_powers(guards, suspect->node->path, NULL);
	AUTO_FREE char *cut = NULL;

	if (git_harmless(suspect->node, part, suspect->project, yours, &cut))
		return part == GIT_HOOKS ? GUARD_LOOSE : GUARD_NONE;
	/* The repository stays the session's to set up, and so untrusted. */
	if (set_aside(guards, suspect->node, moved) && cut != NULL)
		put_checked(guards, *suspect, cut, TRUST_NEVER, moved);
	return GUARD_SET_ASIDE;
}

static enum guard
distrust(
    struct guards *guards, const struct suspect *suspect, struct strings *moved)
{
	AUTO_FREE char *text = NULL;

	if (guards->placeholders && is_placeholder(suspect->node))
		return GUARD_EMPTY;

	const enum twin twin = twin_check(guards, suspect, &text);

	if (twin == TWIN_FOLDER)
		return GUARD_LOOSE;
	if (twin == TWIN_UNWRITTEN)
		return GUARD_EMPTY;
	/* It is not trusted, but compared again whenever it is written. */
	if (twin == TWIN_SAME && is_copied_already(suspect))
		return GUARD_CHECKED;
	if (twin == TWIN_SAME)
		put_checked(guards, *suspect, text, TRUST_GIVEN, moved);
	else
		set_aside(guards, suspect->node, moved);
	return GUARD_SET_ASIDE;
}

/* How one of yours is kept. A ".git" file leads only to what is judged too. */
static enum guard
keeping(const struct suspect *suspect)
{
	const enum git_part part = git_part(suspect->node);

	if (!git_is_spare(suspect))
		return part == GIT_FOLDER ? GUARD_HELD : GUARD_READ;
	if (part == GIT_FOLDER || part == GIT_POINTER)
		return GUARD_NONE;
	return is_folder(suspect->node) ? GUARD_LOOSE : GUARD_CHECKED;
}

enum guard
guard_passing(struct guards *guards, const struct suspect *suspect)
{
	if (!guard_covers(guards, suspect))
		return GUARD_NONE;
	if (git_part(suspect->node) == GIT_HOOKS &&
	    !is_trusted(guards, suspect))
		return GUARD_LOOSE;
	return keeping(suspect);
}

/* Such a link has to stay, but the folder that it leads to is not guarded. */
static bool
only_on_the_way(const struct guards *guards, const struct suspect *suspect)
{
	return table_get(&guards->led_to, suspect->node->path) == LEAD_WAY &&
	    !is_guarded_itself(suspect);
}

/* Even yours leads to another folder, once the session has moved its own. */
static bool
has_strayed(const struct guards *guards, const struct node *node)
{
	return guards->in_session && git_part(node) == GIT_COMMON &&
	    !git_is_record(node->parent);
}

static enum guard
guard_by_name(struct guards *guards, const struct suspect *suspect,
    struct strings *leads, struct strings *moved)
{
	const struct node *node = suspect->node;

	if (!guard_covers(guards, suspect))
		return is_local_settings(node)
		    ? check_local_settings(guards, suspect, moved)
		    : GUARD_NONE;

	const enum git_part part = git_part(node);

	if (part == GIT_POINTER && node_is(node, ".git"))
		git_checkout_leads(node->parent->path, suspect->project, leads);
	if (!is_trusted(guards, suspect) || has_strayed(guards, node))
		return part != GIT_NOTHING
		    ? distrust_git(guards, suspect, moved)
		    : distrust(guards, suspect, moved);

	const enum guard guard = keeping(suspect);

	if (guard != GUARD_NONE || is_folder(node))
		trust_remember(guards, suspect, TRUST_GIVEN);
	if (guard == GUARD_READ)
		trust_place(guards, node);
	if (part == GIT_CONFIG) {
		json_auto_t *yours = git_config_known(node);

		json_decref(known_powers(guards, node->path, yours));
		git_config_leads(node, leads);
	}
	if (S_ISLNK(node->st.st_mode) && part != GIT_POINTER &&
	    !only_on_the_way(guards, suspect))
		strings_add(leads, node->path);
	return guard;
}

enum guard
guard_node(struct guards *guards, const struct suspect *suspect,
    struct strings *leads, struct strings *moved)
{
	const enum guard guard = guard_by_name(guards, suspect, leads, moved);

	return guard < GUARD_HELD && trust_followed(guards, suspect)
	    ? GUARD_CHECKED
	    : guard;
}

void
guards_free(struct guards *guards)
{
	table_free(&guards->trusted);
	table_free(&guards->led_to);
	json_decref(guards->powers);
	strings_free(&guards->set_aside);
}
