/* What a sweep has to record and pin for a node. */
#include <string.h>

#include "access/settle.h"
#include "base/file.h"
#include "base/path.h"

static void
lower(struct stop *folder, enum access most)
{
	enum access now = folder->inherit;

	while (now > most &&
	    !atomic_compare_exchange_weak(&folder->inherit, &now, most))
		continue;
}

/* An editor saves by rename, so its copy must stay closed until then. */
static void
take_care(const struct stop *stop, enum access most)
{
	struct guards *guards = stop->sweep->guards;

	lower(stop->above, most);
	guards_set(guards, &guards->careful, stop->node->parent->path, 1);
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

enum access
settle_first_inherit(const struct stop *stop)
{
	const struct grant *grant = stop->ruling.grant;
	const struct node *node = stop->node;

	if (!is_folder(node) || grant == NULL || grant->kind == GRANT_TOOL)
		return ACCESS_WRITE;
	/* A worktree's git cannot wait for its repository's new files. */
	if (equal(grant->path, node->path))
		return is_named_as_repository(node) ? ACCESS_READ
						    : ACCESS_PENDING;
	return stop->guard == GUARD_FOLDER ||
		judge_guards_below(stop->sweep->judge, node->path)
	    ? ACCESS_READ
	    : ACCESS_WRITE;
}

static void
note_denial(
    const struct stop *stop, const char *path, const char *identity, char *made)
{
	sweep_deny(stop->sweep,
	    &(struct denial){ (char *)path, (char *)identity,
		(char *)denial_cause(&stop->ruling), false, made });
}

/* A link of yours named .env says that the file it leads to is a secret. */
static void
deny_target(const struct stop *stop)
{
	AUTO_FREE char *target = path_resolve(stop->node->path);
	const struct denial *known =
	    denial_at(&stop->sweep->judge->record.denials, target);

	if (!owned_by_you(stop->node) || stop->ruling.reason != BY_RULE ||
	    !path_below(target, stop->ruling.grant->path) ||
	    equal(target, stop->node->path) ||
	    record_grant(&stop->sweep->judge->record, target) != NULL)
		return;
	note_denial(stop, target, known != NULL ? known->identity : "", NULL);
	if (known == NULL)
		sweep_note(stop->sweep, &stop->sweep->again, target);
}

/* A read-only mount does not stop a connection to a server of yours. */
static bool
is_lent_socket(const struct stop *stop)
{
	const mode_t mode = stop->node->st.st_mode;

	return (S_ISSOCK(mode) || S_ISFIFO(mode)) &&
	    stop->sweep->judge->accountless &&
	    !stop->sweep->guards->in_session &&
	    loans_at(&stop->sweep->judge->record.loans,
		stop->ruling.grant->path) == stop->ruling.grant;
}

/* A guarded file cannot be given back, but the session may remove it. */
static bool
needs_no_cover(const struct stop *stop, bool made)
{
	if (owned_by_runner(stop->node))
		return !stop->stuck || S_ISLNK(stop->node->st.st_mode);
	return made && stop->guard != GUARD_NONE;
}

static void
note_denied(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;
	const enum reason reason = stop->ruling.reason;
	const bool recorded = reason != BY_DATA && reason != BY_NATURE;
	AUTO_FREE char *identity = node_identity(node);
	AUTO_FREE char *made = made_version(stop);

	sweep->tallies[DENIED]++;
	take_care(stop, ACCESS_PENDING);
	if (S_ISLNK(node->st.st_mode))
		deny_target(stop);
	else if (recorded)
		note_denial(stop, node->path, identity, made);
	if (!needs_no_cover(stop, made != NULL))
		sweep_note(sweep,
		    &sweep->pins[stop->exposed ? PIN_MASK : PIN_COVER],
		    node->path);
}

/* With no account, only a pin keeps a session from opening a held file. */
static void
note_guarded(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const bool closed_by_mode =
	    stop->guard == GUARD_HELD && owned_by_you(stop->node);

	take_care(stop, ACCESS_READ);
	if ((stop->guard == GUARD_PINNED &&
		stop->above->guard != GUARD_PINNED) ||
	    closed_by_mode)
		sweep_note(sweep, &sweep->pins[PIN_READ], stop->node->path);
}

void
settle_notes(struct stop *stop)
{
	struct sweep *sweep = stop->sweep;
	const struct node *node = stop->node;

	if (is_folder(node) && after(node->name, STRANDED_PREFIX) != NULL)
		sweep_note(sweep, &sweep->stranded, node->path);
	if (stop->ruling.grant == NULL || stop->ruling.inherited)
		return;
	/*
	 * The copy that a review makes of a held one is then denied by its
	 * path.
	 */
	if (is_denied(stop) &&
	    (stop->guard < GUARD_WAITING ||
		(stop->guard == GUARD_HELD && owned_by_you(node))))
		note_denied(stop);
	else if (stop->guard >= GUARD_ACCEPTED)
		note_guarded(stop);
	else if (stop->guard == GUARD_FIXED)
		sweep_note(sweep, &sweep->pins[PIN_HOLD], node->path);
	else if (is_lent_socket(stop))
		sweep_note(sweep, &sweep->pins[PIN_MASK], node->path);
	if (stop->ruling.grant->kind != GRANT_TOOL && attracts_secrets(node))
		lower(stop->above, ACCESS_PENDING);
}
