/* The part of the plan that brings your Claude set-up into the session. */
#include <stdlib.h>
#include <string.h>

#include "access/guard/answers.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/overlay.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "runner/plan/claude/files.h"
#include "runner/plan/claude/policy.h"
#include "runner/plan/claude/setup.h"
#include "runner/plan/claude/trust.h"
#include "runner/plan/expose.h"
#include "runner/plan/variables.h"
#include "sync/settings.h"

#define CONFIG_MAX ((size_t)256 << 20)
/* Claude remembers your answer about a key by this much of its end. */
#define KEY_TAIL 20

/*
 * These are taken from ~/.claude.json, which also holds your account and
 * history.
 */
static const char *const preferences[] = { "mcpServers", "theme", "editorMode",
	"verbose", "autoCompactEnabled", "preferredNotifChannel", "diffTool",
	"bypassPermissionsModeAccepted", "lastOnboardingVersion",
	"shiftEnterKeyBindingInstalled", NULL };
static const char *const project_choices[] = { "mcpServers", "allowedTools",
	"enabledMcpjsonServers", "disabledMcpjsonServers", "disabledMcpServers",
	"hasTrustDialogAccepted", "hasCompletedProjectOnboarding",
	"hasClaudeMdExternalIncludesApproved", NULL };

/* Returns the resolved path, or NULL if a link in a project is on the way. */
static char *
source_of(const struct plan *plan, const char *path)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (!trail_follow(&trail, plan, path))
		return NULL;
	if (!trail.planted)
		return xstrdup(trail.real);
	warning(
	    "left out %s, which leads through a link that a session could have made; if you mean %s, link straight to that",
	    path, trail.real);
	return NULL;
}

static json_t *
your_settings(const struct plan *plan)
{
	AUTO_FREE char *path = claude_path("settings.json");
	AUTO_FREE char *real = source_of(plan, path);
	AUTO_FREE char *error = NULL;
	json_t *settings = NULL;

	if (real != NULL && (settings = settings_read(real, &error)) == NULL)
		warning("%s; the session goes without these settings", error);
	if (settings == NULL)
		return json_object();
	settings_remove_synced(settings, path);
	return settings;
}

/* The launcher decides on keys, endpoints, proxies and agents. */
static bool
is_for_launcher(const char *name)
{
	return (variable_is_listed(name) && !equal(name, "PATH")) ||
	    variable_is_agent(name) ||
	    words_have(WORDS("ALL_PROXY", "all_proxy", "AWS_CONFIG_FILE",
			   "GOOGLE_APPLICATION_CREDENTIALS"),
		name);
}

/* These variables would open the network wall, or expose a file. */
static bool
widens(const char *name)
{
	return words_match(
	    WORDS("*URL*", "*_PROXY", "*_proxy", "*CERT*", "*CLIENT_KEY",
		"*CA_BUNDLE", "*CAINFO", "*CAFILE", "TERMINFO", "AWS_*",
		"GOOGLE_*", "*_USE_*", "*_RESOURCE"),
	    name);
}

/*
 * Moves the launcher's variables from settings to our environment.
 * `project_file' names the settings' file if a session could have written it.
 */
static void
take_variables(json_t *variables, const char *project_file)
{
	const char *name;
	json_t *value;
	void *next;

	json_object_foreach_safe(variables, next, name, value) {
		AUTO_FREE char *text = json_is_string(value)
		    ? xstrdup(json_string_value(value))
		    : json_dumps(value, JSON_ENCODE_ANY);

		if (!is_for_launcher(name))
			continue;
		if (project_file != NULL && widens(name))
			warning(
			    "%s is not taken from %s, which lies in a project; export it instead",
			    name, project_file);
		else if (text == NULL || setenv(name, text, 1) == -1)
			die_errno("%s, under env in Claude's settings", name);
		json_object_del(variables, name);
	}
}

json_t *
plan_claude_variables(struct plan *plan)
{
	AUTO_FREE char *path = claude_path("settings.json");
	AUTO_FREE char *real = path_resolve(path);
	json_auto_t *site = site_variables();
	json_t *settings = your_settings(plan);

	take_variables(json_object_get(settings, "env"),
	    project_holding(plan, real) != NULL ? real : NULL);
	take_variables(site, NULL);
	return settings;
}

static void
give(struct plan *plan, const char *name, const json_t *object)
{
	AUTO_FREE char *text = json_text(object, JSON_INDENT(2));

	plan_home_step(plan, STORE_JSON, name, text);
}

static void
give_settings(struct plan *plan, json_t *settings)
{
	AUTO_FREE char *path = claude_path("settings.json");

	protect_original(plan, path);
	for (const char *const *key =
		 WORDS("hooks", "statusLine", "fileSuggestion", "apiKeyHelper");
	     *key != NULL; key++)
		expose_scripts(plan, json_object_get(settings, *key), path);
	json_object_del(json_object_get(settings, "env"), "CLAUDE_CONFIG_DIR");
	/* An organisation's server can take the place of managed settings. */
	if (plan->walls.confinement)
		json_put(json_object_at(settings, "sandbox"), "enabled",
		    json_boolean(plan->options.inner_sandbox));
	if (plan->project != NULL)
		answers_give(plan->project, settings);
	give(plan, ".claude/settings.json", settings);
}

/*
 * Copies these keys, but not their defaults: Claude writes those too, and they
 * must not undo an answer that you gave in a session.
 */
static void
copy_members(json_t *to, const struct members *from, const char *const *keys)
{
	for (; *keys != NULL; keys++) {
		json_auto_t *value = member_value(members_get(from, *keys));

		if (value == NULL ||
		    (json_is_false(value) && after(*keys, "has") != NULL) ||
		    (json_is_array(value) && json_array_size(value) == 0))
			continue;
		json_put(to, *keys, json_incref(value));
	}
}

static const char *
key_tail(const char *key)
{
	return strlen(key) > KEY_TAIL ? key + strlen(key) - KEY_TAIL : key;
}

/*
 * Repeats your answer on whether to use the API key, or Claude would ask in
 * each new project.
 */
static void
answer_for_key(
    const struct plan *plan, json_t *config, const struct members *yours)
{
	const char *inside =
	    request_getenv(&plan->request, "ANTHROPIC_API_KEY");
	const char *key = env("ANTHROPIC_API_KEY");
	json_auto_t *rejected = member_value(member_text(
	    members_get(yours, "customApiKeyResponses"), "rejected"));
	const char *answer = "approved";
	json_t *item;
	size_t i;

	if (key == NULL || inside == NULL || !is_utf8(key_tail(inside)))
		return;
	json_array_foreach(rejected, i, item)
		if (json_is_string(item) &&
		    equal(json_string_value(item), key_tail(key)))
			answer = "rejected";
	json_push(json_array_at(
		      json_object_at(config, "customApiKeyResponses"), answer),
	    json_string(key_tail(inside)));
}

static json_t *
give_config(struct plan *plan)
{
	AUTO_FREE char *path = env("CLAUDE_CONFIG_DIR") != NULL
	    ? claude_path(".claude.json")
	    : path_join(you()->home, ".claude.json");
	AUTO_FREE char *real = source_of(plan, path);
	AUTO_FREE char *text =
	    real != NULL ? read_file(real, CONFIG_MAX, NULL) : NULL;
	AUTO_MEMBERS struct members yours = members_of(text);
	json_t *config = json_object();

	json_put(config, "hasCompletedOnboarding", json_true());
	copy_members(config, &yours, preferences);
	expose_scripts(plan, json_object_get(config, "mcpServers"), path);
	answer_for_key(plan, config, &yours);
	if (plan->project != NULL && is_utf8(plan->project)) {
		json_t *project = json_object_at(
		    json_object_at(config, "projects"), plan->project);
		AUTO_MEMBERS struct members chosen = members_of(member_text(
		    members_get(&yours, "projects"), plan->project));

		copy_members(project, &chosen, project_choices);
		if (project_is_trusted(plan->project))
			json_put(
			    project, "hasTrustDialogAccepted", json_true());
		expose_scripts(
		    plan, json_object_get(project, "mcpServers"), path);
	}
	give(plan, ".claude.json", config);
	return config;
}

/* A marketplace that is a folder of yours is used where it lies. */
static void
expose_marketplaces(struct plan *plan)
{
	AUTO_FREE char *path = claude_path("plugins/known_marketplaces.json");
	AUTO_FREE char *real = source_of(plan, path);
	json_auto_t *known = real != NULL && !project_holding(plan, real)
	    ? json_load_file(real, 0, NULL)
	    : NULL;
	const char *name;
	json_t *entry;

	json_object_foreach(known, name, entry) {
		const char *place = json_string_value(
		    json_object_get(entry, "installLocation"));

		if (place != NULL)
			expose_folder(plan, place);
	}
}

/* What plugins have stored, in plugins/data, stays out. */
static void
give_plugins(struct plan *plan)
{
	for (const char *const *name =
		 WORDS("plugins/cache", "plugins/marketplaces");
	     *name != NULL; name++) {
		AUTO_FREE char *path = claude_path(*name);

		expose_readonly(plan, path);
	}
	expose_marketplaces(plan);
	for (const char *const *name = WORDS("plugins/installed_plugins.json",
		 "plugins/known_marketplaces.json");
	     *name != NULL; name++) {
		AUTO_FREE char *path = claude_path(*name);
		AUTO_FREE char *real = source_of(plan, path);
		AUTO_FREE char *copy = path_join(".claude", *name);
		json_auto_t *list =
		    real != NULL ? json_load_file(real, 0, NULL) : NULL;

		if (json_is_object(list))
			give(plan, copy, list);
	}
}

json_t *
plan_claude_setup(struct plan *plan, json_t *settings)
{
	expose_claude_files(plan);
	give_plugins(plan);
	give_settings(plan, settings);
	return give_config(plan);
}
