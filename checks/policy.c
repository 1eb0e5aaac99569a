#include "checks/policy.h"
#include "access/grants/status.h"
#include "access/judge/judge.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/say.h"
#include "base/user.h"
#include "git/history.h"
#include "policy/held.h"
#include "policy/profiles.h"
#include "sync/settings.h"

#define HELD_SHOWN 10

struct walls
walls_of(const struct options *options)
{
	return (struct walls){
		.account = !options->current_user && !options->no_account,
		.confinement = !options->current_user && !options->no_confine,
	};
}

struct walls
walls_configured(void)
{
	struct options options = { 0 };
	/* check_options() reports this error. */
	AUTO_FREE char *error = options_load(&options);
	const struct walls walls = walls_of(&options);

	options_free(&options);
	return walls;
}

static const char *
weakening(const struct options *options)
{
	if (options->current_user)
		return "current-user";
	if (options->no_confine)
		return "no-confine";
	if (options->no_account)
		return "no-account";
	return options->skip_checks ? "skip-checks" : NULL;
}

struct finding
check_options(void)
{
	struct options options = { 0 };
	AUTO_FREE char *path = options_path();
	AUTO_FREE char *error = options_load(&options);
	AUTO_FREE char *fix = format("edit %s", path);
	const char *weak = weakening(&options);

	options_free(&options);
	if (error != NULL)
		return finding(FAIL, fix, "%s", error);
	if (weak != NULL)
		return finding(
		    WARN, fix, "every session starts with --%s", weak);
	return finding(PASS, NULL, "your options drop no wall");
}

struct finding
check_settings_sync(void)
{
	AUTO_FREE char *path = settings_path();
	AUTO_FREE char *error = NULL;
	json_auto_t *settings = settings_read(path, &error);
	struct policy *policy = policy_load(NULL);
	const bool synced =
	    settings != NULL && settings_in_sync(settings, path, policy);

	policy_free(policy);
	if (settings == NULL)
		return finding(WARN, "put that right, and run sync-deny-paths",
		    "%s", error);
	if (!synced)
		return finding(WARN, "run sync-deny-paths",
		    "%s does not match the deny list", path);
	return finding(PASS, NULL, "%s matches the deny list", path);
}

/* A grant has "drifted" whenever you have added a file, and that is no risk. */
struct finding
check_acl_drift(void)
{
	json_auto_t *lines = status_list("/");
	const json_t *line;
	size_t i;

	json_array_foreach(lines, i, line) {
		const char *path = json_text_at(line, "path");
		const char *state = json_text_at(line, "state");
		const char *granted = json_text_at(line, "granted");
		AUTO_FREE char *quoted = shell_quote(path);
		AUTO_FREE char *fix =
		    format("run claude-safe-grant-access %s%s",
			!equal(state, "unfinished grant")  ? "--revoke "
			    : equal(granted, "read-write") ? ""
							   : "--read-only ",
			quoted);

		if (*granted == '\0' && equal(state, "drifted"))
			return finding(WARN,
			    "start a session in that project, or the nearest: claude-safe --bash true",
			    "%s should be closed to %s, and is open", path,
			    runner()->name);
		/* The launcher replaces a tool's grant when the tool moves. */
		if (!words_have(WORDS("ok", "drifted", "held"), state) &&
		    !equal(granted, "tool"))
			return finding(WARN, fix, "%s: %s", path,
			    equal(state, "missing")
				? "granted, but moved or deleted"
				: state);
	}
	return finding(PASS, NULL, "every denial is in place");
}

struct finding
check_held_files(void)
{
	AUTO_HELD_LIST struct held_list list = held_list(WORDS("/"));
	AUTO_STRINGS struct strings paths = { 0 };

	if (list.count == 0)
		return finding(PASS, NULL, "nothing waits for a review");
	for (size_t i = 0; i < list.count; i++)
		strings_add(&paths, list.items[i].path);

	AUTO_FREE char *text = strings_sample(&paths, HELD_SHOWN);

	return finding(WARN, "run claude-safe-review in that project",
	    "%zu held: %s", list.count, text);
}

struct finding
check_git_history(void)
{
	AUTO_RECORD struct record record = NO_RECORD;
	size_t projects = 0;

	if (!record_load(&record))
		die("%s", record.damage);
	for (size_t i = 0; i < record.count; i++) {
		const struct grant *grant = &record.grants[i];
		AUTO_STRINGS struct strings names = { 0 };

		if (grant->kind == GRANT_TOOL || grant->folder == 0 ||
		    !grant_present(grant))
			continue;

		AUTO_FREE char *failure =
		    git_history_denied(grant->path, &names);

		if (failure != NULL)
			return finding(WARN,
			    "put that right, or search the history yourself",
			    "cannot read git's history in %s: %s", grant->path,
			    failure);
		if (names.count > 0)
			return finding(WARN,
			    "change those secrets, or remove them from the history",
			    "git's history in %s holds %zu denied file%s, which a session can read: %s%s",
			    grant->path, names.count, plural(names.count),
			    names.items[0], names.count > 1 ? ", ..." : "");
		projects++;
	}
	return finding(PASS, NULL,
	    "no denied file in the history of %zu granted project%s", projects,
	    plural(projects));
}
