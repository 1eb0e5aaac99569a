#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/claude/mcp.h"
#include "runner/plan/expose.h"
#include "runner/plan/variables.h"

#define TEXT_MAX ((size_t)1 << 20)

/* Claude expands ${NAME} and ${NAME:-default} throughout a server's entry. */
static void
find_variables(
    const struct plan *plan, const json_t *server, struct strings *options)
{
	AUTO_FREE char *text = json_text(server, JSON_ENCODE_ANY);

	for (const char *at = text; (at = strstr(at, "${")) != NULL;) {
		at += 2;

		AUTO_FREE char *name = xstrndup(at, strspn(at, NAME_LETTERS));
		AUTO_FREE char *option = format("--pass-env %s", name);

		if (env(name) != NULL && !variable_is_agent(name) &&
		    request_getenv(&plan->request, name) == NULL)
			strings_add_once(options, option);
	}
}

/* The nearest folder of a package above a file, short of your home; or NULL. */
static char *
package_of(const char *path)
{
	AUTO_FREE char *folder = path_parent(path);

	if (!path_below(folder, you()->home))
		return NULL;
	for (const char *const *name = WORDS("package.json", "node_modules",
		 "pyproject.toml", "pyvenv.cfg", "Gemfile", "deno.json");
	     *name != NULL; name++) {
		AUTO_FREE char *manifest = path_join(folder, *name);

		if (exists(manifest))
			return xstrdup(folder);
	}
	return package_of(folder);
}

/* Whether the text has the word on its own, as an import would. */
static bool
mentions(const char *text, const char *word)
{
	for (const char *at = text;
	     *word != '\0' && (at = strstr(at, word)) != NULL; at++)
		if ((at == text || strchr(NAME_LETTERS, at[-1]) == NULL) &&
		    strspn(at, NAME_LETTERS) <= strlen(word))
			return true;
	return false;
}

/* A file beside a script that it names, and that a session lacks; or NULL. */
static char *
missing_neighbour(const struct plan *plan, const char *folder, const char *text)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(folder, &names) == -1)
		return NULL;
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *stem = xstrndup(name, strcspn(name, "."));
		AUTO_FREE char *path = path_join(folder, name);

		if (mentions(text, stem) && !plan_shows(plan, path))
			return xstrdup(path);
	}
	return NULL;
}

/* A script is shown by itself. Returns what else it needs, or NULL. */
static char *
missing_part(const struct plan *plan, const char *script)
{
	AUTO_FREE char *folder = path_parent(script);
	size_t length;
	AUTO_FREE char *text = plan_shows(plan, folder)
	    ? NULL
	    : read_file(script, TEXT_MAX, &length);

	if (text == NULL || strlen(text) != length)
		return NULL;

	char *package = package_of(script);

	if (package != NULL)
		return package;

	AUTO_FREE char *neighbour = missing_neighbour(plan, folder, text);

	if (neighbour == NULL)
		return NULL;
	/* Neither of these two folders can be allowed. */
	return xstrdup(
	    equal(folder, you()->home) || equal(path_name(folder), ".claude")
		? neighbour
		: folder);
}

static void
find_file(const struct plan *plan, const json_t *word, struct strings *options)
{
	AUTO_FREE char *path =
	    expand_home(json_is_string(word) ? json_string_value(word) : "");
	AUTO_FREE char *real = *path == '/' ? realpath(path, NULL) : NULL;

	if (real == NULL || !path_below(real, you()->home))
		return;

	AUTO_FREE char *missing =
	    plan_shows(plan, real) ? missing_part(plan, real) : xstrdup(real);

	if (missing == NULL)
		return;

	AUTO_FREE char *quoted = shell_quote(missing);
	AUTO_FREE char *option = format("--ro-allow %s", quoted);

	strings_add_once(options, option);
}

static void
advise(const struct plan *plan, const char *name, const json_t *server,
    const char *whose)
{
	AUTO_STRINGS struct strings options = { 0 };
	const json_t *arguments = json_object_get(server, "args");

	find_variables(plan, server, &options);
	find_file(plan, json_object_get(server, "command"), &options);
	for (size_t i = 0; i < json_array_size(arguments); i++)
		find_file(plan, json_array_get(arguments, i), &options);

	AUTO_FREE char *list = strings_join(&options, " ");

	if (options.count > 0)
		say("%s MCP server \"%.40s\" needs %s, which the whole session would get",
		    whose, name, list);
}

static bool
is_disabled(const json_t *choices, const char *name)
{
	for (const char *const *key =
		 WORDS("disabledMcpServers", "disabledMcpjsonServers");
	     *key != NULL; key++) {
		const json_t *list = json_object_get(choices, *key);

		for (size_t i = 0; i < json_array_size(list); i++)
			if (json_is_string(json_array_get(list, i)) &&
			    equal(json_string_value(json_array_get(list, i)),
				name))
				return true;
	}
	return false;
}

static void
advise_each(const struct plan *plan, const json_t *file, const json_t *choices,
    const char *whose)
{
	json_t *servers = json_object_get(file, "mcpServers");
	const char *name;
	json_t *server;

	json_object_foreach(servers, name, server)
		if (!is_disabled(choices, name))
			advise(plan, name, server, whose);
}

void
mcp_advise(const struct plan *plan, const json_t *config)
{
	if (plan->options.bash || plan->options.check_profile)
		return;
	if (plan->project == NULL) {
		advise_each(plan, config, NULL, "your");
		return;
	}

	const json_t *choices =
	    json_object_get(json_object_get(config, "projects"), plan->project);
	AUTO_FREE char *path = path_join(plan->project, ".mcp.json");
	/* While it is held you cannot read it, so it asks you for nothing. */
	AUTO_FREE char *text = read_beneath(AT_FDCWD, path, TEXT_MAX, NULL);
	json_auto_t *shared =
	    text != NULL ? json_loads(skip_bom(text), 0, NULL) : NULL;

	advise_each(plan, config, choices, "your");
	advise_each(plan, choices, choices, "your");
	advise_each(plan, shared, choices, "the project's");
}
