/*
 * The session pushes to a mirror. Its hook judges every ref, and only then
 * pushes them on, so git shows a refusal as it does any server's.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/say.h"
#include "channel/errand.h"
#include "channel/sudo.h"
#include "runner/errand/errand.h"
#include "runner/errand/mirror.h"
#include "runner/errand/push.h"
#include "runner/errand/settings.h"

#define REMOTE_VARIABLE "CLAUDE_SAFE_REMOTE"
#define URL_VARIABLE "CLAUDE_SAFE_URL"
#define GUARDED_VARIABLE "CLAUDE_SAFE_GUARDED"
#define PACK_MAX "2g"
#define REFS_MAX 100

int
errand_push(const struct errand_request *request)
{
	AUTO_STRINGS struct strings settings = settings_load(), guarded = { 0 };
	const struct remote remote = remote_find(&settings, request);
	AUTO_FREE char *hooks = helper_path(GIT_SHIM_FOLDER);

	note(ERRAND_PUSH, remote.name, "logged in for the session");
	mirror_update(&remote);
	mirror_defaults(&remote, &guarded);

	AUTO_FREE char *refs = strings_join(&guarded, " ");

	set_variable(REMOTE_VARIABLE, remote.name);
	set_variable(URL_VARIABLE, remote.url);
	set_variable(GUARDED_VARIABLE, refs);
	settings_export("core.hookspath", hooks);
	settings_export("receive.fsckobjects", "true");
	settings_export("receive.maxinputsize", PACK_MAX);
	settings_export("receive.advertiseatomic", "false");
	return mirror_serve("receive-pack");
}

/* The lease keeps a forced push from replacing what the session has not seen.
 */
static void
add_update(
    struct strings *leases, struct strings *specs, const struct update *update)
{
	strings_addf(leases, "--force-with-lease=%s:%s", update->ref,
	    is_no_commit(update->old) ? "" : update->old);
	strings_addf(specs, "%s:%s", update->new, update->ref);
}

/* Gives the output, or NULL if git fails. */
static char *
ask_git(const char *const *argv)
{
	char *said = NULL;

	if (run_yours(argv, &(struct run_options){ .no_input = true }, &said,
		NULL) == 0)
		return said;
	free_pointer(&said);
	return NULL;
}

/*
 * Undo cannot reach a remote. So a forced push may rewrite your own commits, as
 * a rebase does, but may not drop anyone else's.
 */
static bool
drops_only_yours(const struct update *update)
{
	AUTO_FREE char *range = format("%s..%s", update->new, update->old);
	AUTO_FREE char *dropped =
	    ask_git(WORDS("git", "rev-list", "--count", range));

	if (dropped == NULL || equal(dropped, "0\n"))
		return dropped != NULL;

	AUTO_FREE char *you =
	    ask_git(WORDS("git", "var", "GIT_COMMITTER_IDENT"));
	const char *address = you != NULL ? strchr(you, '<') : NULL;

	if (address == NULL)
		return false;

	AUTO_FREE char *filter =
	    format("--committer=%.*s>", (int)strcspn(address, ">"), address);
	AUTO_FREE char *yours = ask_git(
	    WORDS("git", "rev-list", "--count", "-F", "-i", filter, range));

	return yours != NULL && equal(yours, dropped);
}

static bool
judge_all(struct strings *lines, struct strings *argv, struct strings *specs)
{
	AUTO_STRINGS struct strings guarded = { 0 };
	struct update update;

	strings_split(&guarded, env(GUARDED_VARIABLE), " ");
	for (size_t i = 0; i < lines->count; i++) {
		const char *fault =
		    update_fault(lines->items[i], &guarded, &update);

		if (fault == NULL && !is_no_commit(update.old) &&
		    !drops_only_yours(&update))
			fault =
			    "a session may not drop commits of anyone but the user; build on them, or push to a new branch";
		if (fault != NULL) {
			note_refusal(ERRAND_PUSH, update.ref, fault);
			return say_error(
			    "%s: %s; nothing was sent", update.ref, fault);
		}
		add_update(argv, specs, &update);
	}
	return true;
}

/* git push --porcelain lists "FLAG\tFROM:TO\tSUMMARY", with "!" for a failure.
 */
static void
relay_answer(const char *said, bool failed)
{
	AUTO_FREE char *clean = without_logins(said);
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, clean, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i], *ref = strchr(line, ':');
		const char *remote = after(line, "remote: ");

		if (words_match(WORDS("[ +*]\t*:*\t*"), line) && ref != NULL) {
			AUTO_FREE char *subject =
			    format("%s %.*s", env(REMOTE_VARIABLE),
				(int)strcspn(ref + 1, "\t"), ref + 1);

			note_use(ERRAND_PUSH, subject);
			if (failed)
				say("%s was pushed, although git will call it rejected",
				    subject);
		} else if (after(line, "To ") == NULL && !equal(line, "Done"))
			fprintf(stderr, "%s\n", remote != NULL ? remote : line);
	}
}

int
push_hook(void)
{
	AUTO_FREE char *text = read_stream(STDIN_FILENO, ERRAND_MAX, NULL);
	AUTO_STRINGS struct strings lines = { 0 }, argv = { 0 }, specs = { 0 };
	AUTO_FREE char *said = NULL;

	strings_split(&lines, text, "\n");
	if (lines.count == 0 || lines.count > REFS_MAX ||
	    env(URL_VARIABLE) == NULL || env(REMOTE_VARIABLE) == NULL ||
	    env(GUARDED_VARIABLE) == NULL)
		die("a session may push 1 to %d branches at once", REFS_MAX);
	strings_add_all(
	    &argv, WORDS("git", "push", "--porcelain", "--no-follow-tags"));
	if (!judge_all(&lines, &argv, &specs))
		return 1;
	/* The session may end before the remote has answered. */
	for (size_t i = 0; i < specs.count; i++)
		note(ERRAND_PUSH, specs.items[i], "being sent for the session");
	strings_add_all(&argv, WORDS("--", env(URL_VARIABLE)));
	strings_add_all(&argv, strings_words(&specs));

	const int status = run_yours(strings_words(&argv), NULL, &said, NULL);

	relay_answer(said, status != 0);
	return status;
}
