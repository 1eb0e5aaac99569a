#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "checks/editors.h"

#define WRAPPER "claudeCode.claudeProcessWrapper"
#define TERMINAL "claudeCode.useTerminal"
#define SETTINGS_MAX ((size_t)16 << 20)

/* VS Code and its forks. The last two are the far end of a remote window. */
static const struct editor {
	const char *name, *folder;
	bool remote;
} editors[] = { { "Code", ".vscode" },
	{ "Code - Insiders", ".vscode-insiders" },
	{ "VSCodium", ".vscode-oss" }, { "Cursor", ".cursor" },
	{ "Windsurf", ".windsurf" }, { "Code", ".vscode-server", true },
	{ "Cursor", ".cursor-server", true } };

static bool
has_extension(const struct editor *editor)
{
	AUTO_FREE char *path =
	    format("%s/%s/extensions", you()->home, editor->folder);
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(path, &names) == -1)
		return false;
	for (size_t i = 0; i < names.count; i++)
		if (words_match(
			WORDS("[Aa]nthropic.claude-code-*"), names.items[i]))
			return true;
	return false;
}

static char *
settings_of(const struct editor *editor)
{
	const char *home = you()->home;
	AUTO_FREE char *library =
	    format("%s/Library/Application Support", home);
	struct stat st;

	if (editor->remote)
		return format(
		    "%s/%s/data/Machine/settings.json", home, editor->folder);
	if (stat(library, &st) == 0)
		return format(
		    "%s/%s/User/settings.json", library, editor->name);
	if (env("XDG_CONFIG_HOME") != NULL)
		return format("%s/%s/User/settings.json",
		    env("XDG_CONFIG_HOME"), editor->name);
	return format("%s/.config/%s/User/settings.json", home, editor->name);
}

/* The length of the string, comment or single byte at the front. */
static size_t
token_length(const char *text)
{
	size_t length = 1;

	if (after(text, "//") != NULL)
		return strcspn(text, "\n");
	if (after(text, "/*") != NULL) {
		const char *end = strstr(text + 2, "*/");

		return end != NULL ? (size_t)(end + 2 - text) : strlen(text);
	}
	while (*text == '"' && text[length] != '\0' && text[length++] != '"')
		length += text[length - 1] == '\\' && text[length] != '\0';
	return length;
}

/* These editors allow comments, final commas and a byte order mark. */
static json_t *
parse_settings(char *text)
{
	char *comma = NULL;

	if (after(text, BOM) != NULL)
		text += strlen(BOM);
	for (char *at = text; *at != '\0';) {
		const size_t length = token_length(at);

		if (*at == '/')
			memset(at, ' ', length);
		if ((*at == '}' || *at == ']') && comma != NULL)
			*comma = ' ';
		if (strchr(" \t\r\n", *at) == NULL)
			comma = *at == ',' ? at : NULL;
		at += length;
	}
	return json_loads(text, 0, NULL);
}

static bool
is_launcher(const char *path)
{
	AUTO_FREE char *real = path != NULL ? realpath(path, NULL) : NULL;

	return path != NULL &&
	    equal(path_name(real != NULL ? real : path), "claude-safe");
}

static struct finding
check_editor(const struct editor *editor)
{
	AUTO_FREE char *path = settings_of(editor);
	AUTO_FREE char *text = read_file(path, SETTINGS_MAX, NULL);
	json_auto_t *settings = text != NULL ? parse_settings(text) : NULL;
	AUTO_FREE char *wrap = format(
	    "set \"" WRAPPER "\": \"%s/claude-safe\" in %s", BINDIR, path);
	AUTO_FREE char *untick =
	    format("remove \"" TERMINAL "\" from %s", path);

	if (!is_launcher(json_string_value(json_object_get(settings, WRAPPER))))
		return finding(WARN, wrap,
		    "%s starts Claude without claude-safe%s", editor->name,
		    text != NULL && settings == NULL
			? ", or its settings are not JSON"
			: "");
	if (json_is_true(json_object_get(settings, TERMINAL)))
		return finding(WARN, untick,
		    "in terminal mode, %s may start Claude without claude-safe",
		    editor->name);
	return (struct finding){ PASS };
}

struct finding
check_editors(void)
{
	for (size_t i = 0; i < COUNT(editors); i++) {
		if (!has_extension(&editors[i]))
			continue;

		const struct finding found = check_editor(&editors[i]);

		if (found.verdict != PASS)
			return found;
	}
	return finding(PASS, NULL,
	    "neither VS Code nor a fork starts Claude without claude-safe");
}
