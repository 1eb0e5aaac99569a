/* The part of the plan that tells Claude what no project may overrule. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "checks/bash_sandbox.h"
#include "runner/plan/claude/login.h"
#include "runner/plan/claude/note.h"
#include "runner/plan/claude/policy.h"
#include "runner/plan/expose.h"
#include "sync/settings.h"
#include "sync/settings_text.h"

#define MANAGED CLAUDE_POLICY_FOLDER
#define DROP_INS MANAGED "/managed-settings.d"
/* Later names win. */
#define OURS DROP_INS "/zz-claude-safe.json"
/* Claude reads these instructions beside the site's CLAUDE.md. */
#define RULES MANAGED "/.claude/rules"
#define NOTE RULES "/" NOTE_NAME

json_t *
site_variables(void)
{
	AUTO_STRINGS struct strings files = { 0 };
	json_t *variables = json_object();

	strings_add(&files, MANAGED "/managed-settings.json");
	find_below(&files, DROP_INS, "*.json");
	for (size_t i = 0; i < files.count; i++) {
		AUTO_FREE char *error = NULL;
		json_auto_t *settings = settings_read(files.items[i], &error);

		json_object_update(variables, json_object_get(settings, "env"));
	}
	return variables;
}

/*
 * The launcher has taken the site's variables as if you had exported them, and
 * may have replaced some, such as a key by its placeholder. The replacements
 * are pinned, or the site's file would bring the originals back.
 */
static void
pin_site_variables(
    const struct request *request, json_t *site, json_t *settings)
{
	const char *name;
	json_t *value;

	json_object_foreach(site, name, value) {
		const char *inside = request_getenv(request, name);

		if (inside != NULL && env(name) != NULL &&
		    json_is_string(value) &&
		    equal(env(name), json_string_value(value)))
			json_put(json_object_at(settings, "env"), name,
			    json_sprintf("%s", inside));
	}
}

/* Claude prefers the lower case, so each is pinned in both. */
static void
pin_proxies(const struct request *request, json_t *settings)
{
	static const char *const names[][2] = {
		{ "https_proxy", "HTTPS_PROXY" },
		{ "http_proxy", "HTTP_PROXY" },
		{ "all_proxy", "ALL_PROXY" },
		{ "no_proxy", "NO_PROXY" },
	};
	json_t *variables = json_object_at(settings, "env");

	for (size_t i = 0; i < COUNT(names); i++) {
		const char *value = request_getenv(request, names[i][0]);

		if (value == NULL)
			value = request_getenv(request, names[i][1]);
		for (size_t j = 0; j < 2; j++)
			json_put(variables, names[i][j],
			    json_sprintf("%s", value != NULL ? value : ""));
	}
}

/*
 * Claude's own sandbox fails every command unless it can list the folders above
 * the project.
 */
static bool
sandbox_works_alone(const struct plan *plan)
{
	AUTO_FREE char *folder =
	    xstrdup(plan->project != NULL ? plan->project : "/");
	struct stat st;

	if (!bash_sandbox_can_run())
		return false;
	for (char *slash; (slash = strrchr(folder, '/')) != folder;) {
		*slash = '\0';
		if (stat(folder, &st) == -1 || st.st_uid == you()->uid ||
		    (st.st_mode & S_IROTH) == 0) {
			say("Claude's own sandbox is off too: it cannot run below %s, which %s may not list",
			    folder, runner()->name);
			return false;
		}
	}
	return true;
}

static void
set_sandbox(const struct plan *plan, json_t *settings)
{
	json_t *sandbox = json_object_at(settings, "sandbox");
	const bool inner =
	    plan->walls.confinement && plan->options.inner_sandbox;

	json_put(sandbox, "enabled",
	    json_boolean(
		plan->walls.confinement ? inner : sandbox_works_alone(plan)));
	if (!inner)
		return;
	json_put(sandbox, "failIfUnavailable", json_true());
	json_put(sandbox, "allowUnsandboxedCommands", json_false());
	/* Our proxy decides which hosts are allowed. */
	json_push(
	    json_array_at(json_object_at(sandbox, "network"), "allowedDomains"),
	    json_string("*"));
}

/*
 * The session gets a copy, because Claude would ignore a file that the runner
 * cannot read.
 */
static void
carry_settings(struct plan *plan, const char *path)
{
	AUTO_FREE char *text = read_file(path, SETTINGS_MAX, NULL);
	AUTO_FREE char *error = NULL;

	if (text == NULL)
		return;

	json_auto_t *settings =
	    settings_parse(path, text, strlen(text), &error);

	if (settings_sandbox_enabled(settings) && !plan->options.inner_sandbox)
		die("%s requires Claude's own sandbox; use --inner-sandbox, or add inner-sandbox to your options file",
		    path);
	steps_add(&plan->request.view, VIEW_DATA, path, text);
}

static void
carry_site_policy(struct plan *plan, const char *folder)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(folder, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder, names.items[i]);
		AUTO_FREE char *real = realpath(path, NULL);

		if (equal(path, OURS) || equal(path, NOTE))
			continue;
		if (equal(path, DROP_INS) || path_within(RULES, path))
			carry_site_policy(plan, path);
		else if (ends_with(path, ".json"))
			carry_settings(plan, path);
		else if (real != NULL)
			steps_add(&plan->request.view, VIEW_READ, path, real);
	}
}

static void
mount_policy(struct plan *plan, const json_t *settings)
{
	AUTO_FREE char *text = json_text(settings, JSON_COMPACT);

	/* The link to the host's folder makes way for a folder of our own. */
	plan_make_empty(plan, MANAGED);
	carry_site_policy(plan, MANAGED);
	steps_add(&plan->request.view, VIEW_DATA, OURS, text);
	plan->note = xstrdup(NOTE);
	steps_add(&plan->request.view, VIEW_DATA, NOTE, "\n");
}

/* Takes every --settings out of the arguments, and gives the last one. */
static char *
take_settings_option(const struct strings *argv, struct strings *rest)
{
	const char *value = NULL;
	size_t i = 1;

	for (; i < argv->count && !equal(argv->items[i], "--"); i++) {
		if (equal(argv->items[i], "--settings") && i + 1 < argv->count)
			value = argv->items[++i];
		else if (after(argv->items[i], "--settings=") != NULL)
			value = after(argv->items[i], "--settings=");
		else
			strings_add(rest, argv->items[i]);
	}
	strings_add_all(rest, strings_words(argv) + i);
	return value != NULL ? xstrdup(value) : NULL;
}

static bool
is_inline(const char *value)
{
	return value[strspn(value, " \t\r\n")] == '{';
}

static json_t *
load_given(const char *value)
{
	AUTO_FREE char *error = NULL;
	json_t *settings = is_inline(value)
	    ? settings_parse("--settings", value, strlen(value), &error)
	    : settings_read(value, &error);

	if (settings == NULL)
		die("%s", error);
	return settings;
}

static char *
given_file(const struct plan *plan, const char *value)
{
	AUTO_FREE char *path =
	    path_from(plan->request.settings[SET_FOLDER], value);
	AUTO_TRAIL struct trail trail = { 0 };

	if (!trail_follow(&trail, plan, path))
		die("--settings %s: there is no such file", value);
	if (trail.planted)
		die("--settings %s: a session could have made a link on the way; name %s if you mean it",
		    value, trail.real);
	return xstrdup(trail.real);
}

/* Puts an option first, where Claude does not take it for a subcommand's. */
static void
put_first(struct strings *argv, const char *option, const char *value,
    const struct strings *rest)
{
	struct strings words = { 0 };

	strings_add_all(&words, WORDS(argv->items[0], option, value));
	strings_add_all(&words, strings_words(rest));
	strings_free(argv);
	*argv = words;
}

/* Claude takes only the last --settings, so yours and ours become one. */
static void
pass_settings(struct plan *plan, json_t *settings, const struct strings *rest)
{
	AUTO_FREE char *text = json_text(settings, JSON_COMPACT);
	AUTO_FREE char *name =
	    format(".claude/given/%016" PRIx64 ".json", hash_text(text));
	const bool passing = plan->request.settings[SET_SCRATCH] != NULL;
	/*
	 * The settings go in a file, since anyone can read a program's
	 * arguments.
	 */
	AUTO_FREE char *path = passing
	    ? plan_scratch_file(plan, "settings.json", text)
	    : plan_home_path(plan, name);

	if (!passing)
		plan_home_file(plan, name, text);
	put_first(&plan->request.argv, "--settings", path, rest);
}

/* Without mounts there are no managed instructions, so the note is an option.
 */
static void
pass_note(struct plan *plan)
{
	static const char name[] = ".claude/given/" NOTE_NAME;
	AUTO_STRINGS struct strings rest = { 0 };
	AUTO_FREE char *path = plan->walls.confinement
	    ? plan_scratch_file(plan, NOTE_NAME, "")
	    : plan_home_path(plan, name);

	if (!plan->walls.confinement)
		plan_home_file(plan, name, "");
	plan->note = plan->walls.confinement ? xstrdup(path)
					     : path_join(plan->home, name);
	strings_add_all(&rest, strings_words(&plan->request.argv) + 1);
	put_first(
	    &plan->request.argv, "--append-system-prompt-file", path, &rest);
}

/* Claude refuses --settings beside settings that the SDK sends on stdin. */
static bool
refuses_settings(const char *given, const struct strings *rest)
{
	return given == NULL && strings_has(rest, "--await-initialize");
}

static void
pass_as_parent(struct plan *plan, json_t *settings, const struct strings *rest)
{
	/*
	 * These settings go in an argument, and a proxy's address may hold a
	 * password.
	 */
	json_object_del(settings, "env");

	AUTO_FREE char *text = json_text(settings, JSON_COMPACT);

	put_first(&plan->request.argv, "--managed-settings", text, rest);
}

/*
 * Names the allowed folders. Otherwise Claude asks before each read there, and
 * its sandbox refuses.
 */
static void
add_allowed(const struct session_grants *session_grants, json_t *settings)
{
	for (size_t i = 0; i < session_grants->count; i++)
		if (session_grants->items[i].grant.folder != 0 &&
		    is_utf8(session_grants->items[i].grant.path))
			json_push(json_array_at(
				      json_object_at(settings, "permissions"),
				      "additionalDirectories"),
			    json_string(session_grants->items[i].grant.path));
}

static void
add_policy(const struct plan *plan, json_t *settings)
{
	settings_add_policy(settings, policy_kept(plan->project), plan->project,
	    plan_mounts(plan));
	add_allowed(&plan->session_grants, settings);
	set_sandbox(plan, settings);
	pin_proxies(&plan->request, settings);
	plan_login_settings(plan, settings);
}

void
plan_claude_policy(struct plan *plan)
{
	AUTO_STRINGS struct strings rest = { 0 };
	AUTO_FREE char *given = plan->options.bash
	    ? NULL
	    : take_settings_option(&plan->request.argv, &rest);
	AUTO_FREE char *file =
	    given != NULL && !is_inline(given) ? given_file(plan, given) : NULL;
	json_auto_t *yours = given != NULL
	    ? load_given(file != NULL ? file : given)
	    : json_object();

	if (plan_mounts(plan)) {
		json_auto_t *managed = json_object();
		json_auto_t *site = site_variables();

		add_policy(plan, managed);
		/* A site's address overrules yours and the project's. */
		if (json_object_get(site, "ANTHROPIC_BASE_URL") == NULL)
			plan_login_address(plan, managed, yours, file);
		pin_site_variables(&plan->request, site, managed);
		mount_policy(plan, managed);
		/* The view may lack your file, so Claude gets a copy. */
		if (file != NULL)
			pass_settings(plan, yours, &rest);
	} else if (!plan->options.bash && !plan->options.check_profile) {
		add_policy(plan, yours);
		if (refuses_settings(given, &rest))
			pass_as_parent(plan, yours, &rest);
		else
			pass_settings(plan, yours, &rest);
		pass_note(plan);
	}
}

static char *
sandboxed_text(const char *given)
{
	json_auto_t *settings = load_given(given);

	json_put(json_object_at(settings, "sandbox"), "enabled", json_true());
	return json_text(settings, JSON_COMPACT);
}

/*
 * Your file may hold a secret, and anyone can read a program's arguments. The
 * copy is named after the file, so that the next launch replaces it.
 */
static char *
sandboxed_file(const char *given)
{
	AUTO_FREE char *real = realpath(given, NULL);

	if (real == NULL)
		die_errno("--settings %s", given);

	AUTO_FREE char *text = sandboxed_text(real);
	AUTO_FREE char *name =
	    format("given-%016" PRIx64 ".json", hash_text(real));

	if (replace_copy(state_folder(), name, text, S_IRUSR | S_IWUSR) == -1)
		die_errno("cannot write %s/%s", you()->state, name);
	return path_join(you()->state, name);
}

void
add_bash_sandbox(struct strings *argv)
{
	AUTO_STRINGS struct strings rest = { 0 };
	AUTO_FREE char *given = take_settings_option(argv, &rest);
	const char *yours = given != NULL ? given : "{}";
	AUTO_FREE char *value =
	    is_inline(yours) ? sandboxed_text(yours) : sandboxed_file(yours);

	put_first(argv,
	    refuses_settings(given, &rest) ? "--managed-settings"
					   : "--settings",
	    value, &rest);
}
