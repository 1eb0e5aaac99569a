#include <string.h>

#include "access/reconcile/made.h"
#include "access/reconcile/notes.h"
#include "base/file.h"
#include "base/path.h"

static void
lower(struct visit *folder, enum access most)
{
	enum access now = folder->inherit;

	while (now > most &&
	    !atomic_compare_exchange_weak(&folder->inherit, &now, most))
		continue;
}

/* An editor saves by rename, so its copy must stay closed until then. */
static void
take_care(const struct visit *visit, enum access most)
{
	struct guards *guards = visit->pass->guards;

	lower(visit->above, most);
	guards_set(guards, &guards->careful, visit->node->parent->path, 1);
}

bool
attracts_secrets(const struct node *node)
{
	static const char *const manifests[] = { "package.json", "deno.json",
		"pyproject.toml", "setup.py", "requirements.txt", "Pipfile",
		"Cargo.toml", "go.mod", "pom.xml", "build.gradle",
		"build.gradle.kts", "Gemfile", "composer.json", "mix.exs",
		"pubspec.yaml", "Package.swift", "example.env", "sample.env",
		NULL };

	/* A ".env" of any other kind is denied, which has the same effect. */
	return (words_have(manifests, node->name) ||
		   after(node->name, ".env") != NULL ||
		   ends_with(node->name, ".example") ||
		   ends_with(node->name, ".csproj")) &&
	    !is_folder(node) && strstr(node->path, "/node_modules/") == NULL;
}

/* Not by its contents, which a session could give to any project. */
static bool
is_named_as_repository(const struct node *top)
{
	AUTO_FREE char *git = path_join(top->path, ".git");

	return (ends_with(top->name, ".git") ||
		   strstr(top->path, ".git/modules/") != NULL) &&
	    !exists(git);
}

static enum access
first_inherit(const struct visit *visit)
{
	const struct grant *grant = visit->ruling.grant;
	const struct node *node = visit->node;

	if (!is_folder(node) || grant == NULL || grant->kind == GRANT_TOOL)
		return ACCESS_WRITE;
	/* A worktree's git cannot wait for its repository's new files. */
	if (equal(grant->path, node->path))
		return is_named_as_repository(node) ? ACCESS_READ
						    : ACCESS_PENDING;
	return visit->guard == GUARD_FOLDER ||
		judge_guards_below(visit->pass->judge, node->path)
	    ? ACCESS_READ
	    : ACCESS_WRITE;
}

void
choose_inheritance(struct visit *visit)
{
	visit->inherit = first_inherit(visit);
}

static void
note_denial(const struct visit *visit, const char *path, const char *identity,
    char *made)
{
	pass_deny(visit->pass,
	    &(struct denial){ (char *)path, (char *)identity,
		(char *)denial_cause(&visit->ruling), false, made });
}

void
deny_link_target(struct visit *visit)
{
	const struct node *node = visit->node;
	const struct ruling *ruling = &visit->ruling;
	const struct record *record = &visit->pass->judge->record;

	if (!S_ISLNK(node->st.st_mode) || !owned_by_you(node) ||
	    ruling->reason != BY_RULE || ruling->inherited)
		return;

	AUTO_FREE char *target = path_resolve(node->path);
	const struct denial *known = denial_at(&record->denials, target);

	if (!path_below(target, ruling->grant->path) ||
	    equal(target, node->path) || record_grant(record, target) != NULL)
		return;
	note_denial(visit, target, known != NULL ? known->identity : "", NULL);
	if (known == NULL)
		pass_note(visit->pass, &visit->pass->again, target);
}

void
mask_allowed_socket(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct grant *grant = visit->ruling.grant;
	const mode_t mode = visit->node->st.st_mode;

	if ((S_ISSOCK(mode) || S_ISFIFO(mode)) && !pass->guards->in_session &&
	    visit->ruling.access >= ACCESS_READ && !named_for_session(visit) &&
	    session_grants_at(
		&pass->judge->record.session_grants, grant->path) == grant)
		pass_note(pass, &pass->pins[PIN_MASK], visit->node->path);
}

/* git's file monitor has a socket too, which a session's git does not use. */
static bool
is_closed_socket(const struct visit *visit)
{
	const struct node *node = visit->node;

	return S_ISSOCK(node->st.st_mode) && owned_by_you(node) &&
	    (node->st.st_mode & S_IWOTH) == 0 &&
	    visit->ruling.access >= ACCESS_READ &&
	    !visit->pass->judge->accountless && !named_for_session(visit) &&
	    strstr(node->path, "/.git/") == NULL;
}

/*
 * The session may use and remove a denied file of its own. A guarded one that
 * it made is yours by now, and gets no mount, so that it can still be removed.
 */
static bool
needs_no_cover(const struct visit *visit, bool made)
{
	if (owned_by_runner(visit->node))
		return !visit->stuck || S_ISLNK(visit->node->st.st_mode);
	return made && visit->guard != GUARD_NONE;
}

static void
note_denied(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;
	const enum reason reason = visit->ruling.reason;
	const bool recorded = reason != BY_DATA && reason != BY_NATURE;
	AUTO_FREE char *identity = node_identity(node);
	AUTO_FREE char *made = made_version(visit);

	pass->tallies[DENIED]++;
	take_care(visit, ACCESS_PENDING);
	if (recorded && !S_ISLNK(node->st.st_mode))
		note_denial(visit, node->path, identity, made);
	if (!needs_no_cover(visit, made != NULL))
		pass_note(pass,
		    &pass->pins[visit->exposed ? PIN_MASK : PIN_COVER],
		    node->path);
}

/* With no account, only a pin keeps a session from opening a held file. */
static void
note_guarded(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const bool closed_by_mode =
	    visit->guard == GUARD_HELD && owned_by_you(visit->node);

	take_care(visit, ACCESS_READ);
	if ((visit->guard == GUARD_PINNED &&
		visit->above->guard != GUARD_PINNED) ||
	    closed_by_mode)
		pass_note(pass, &pass->pins[PIN_READ], visit->node->path);
}

void
take_notes(struct visit *visit)
{
	struct pass *pass = visit->pass;
	const struct node *node = visit->node;

	if (is_folder(node) && after(node->name, STRANDED_PREFIX) != NULL)
		pass_note(pass, &pass->stranded, node->path);
	if (visit->ruling.grant == NULL || visit->ruling.inherited)
		return;
	if (is_closed_socket(visit))
		pass_note(pass, &pass->sockets, node->path);
	/*
	 * A held file of yours is recorded too, so that a review opens no
	 * secret.
	 */
	if (is_denied(visit) &&
	    (visit->guard < GUARD_WAITING ||
		(visit->guard == GUARD_HELD && owned_by_you(node))))
		note_denied(visit);
	else if (visit->guard >= GUARD_ACCEPTED)
		note_guarded(visit);
	else if (visit->guard == GUARD_FIXED)
		pass_note(pass, &pass->pins[PIN_HOLD], node->path);
	if (visit->ruling.grant->kind != GRANT_TOOL && attracts_secrets(node))
		lower(visit->above, ACCESS_PENDING);
}
