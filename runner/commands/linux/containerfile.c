#include <ctype.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/say.h"
#include "runner/commands/linux/containerfile.h"

/* The script is one argument, and the kernel takes 128 KiB for that. */
#define FILE_MAX ((size_t)32 << 10)

/* These say how a container starts, which is ours to decide. */
static const char *const ignored[] = { "CMD", "ENTRYPOINT", "EXPOSE",
	"HEALTHCHECK", "LABEL", "MAINTAINER", "STOPSIGNAL", "VOLUME", NULL };

static const char *
take_from(struct recipe *recipe, const char *rest)
{
	if (recipe->from != NULL)
		return "only one stage can be built";
	if (*rest == '-' || strchr(rest, '$') != NULL)
		return "give the image alone, with no option or variable";
	recipe->from = xstrndup(rest, strcspn(rest, " \t"));
	return NULL;
}

static const char *
take_run(struct strings *script, const char *rest)
{
	json_auto_t *list = json_loads(rest, 0, NULL);
	AUTO_FREE char *quoted = shell_quote(rest);

	if (json_is_array(list) || *rest == '-' ||
	    words_match(WORDS("<<*", "*[!<]<<[-A-Za-z\"']*"), rest))
		return "give a shell command, with no option, list or here-document";
	strings_addf(script, "/bin/sh -c %s", quoted);
	return NULL;
}

/* ENV and ARG quote and expand as the shell does, so the shell reads them. */
static void
take_variables(struct strings *script, const char *rest, bool lasting)
{
	const int length = (int)strcspn(rest, "= \t");
	const char *value = rest + length + strspn(rest + length, " \t");
	AUTO_FREE char *pairs = rest[length] == '='
	    ? xstrdup(rest)
	    : format("%.*s=\"%s\"", length, rest, value);

	if (lasting || rest[length] == '=')
		strings_addf(script, "for _v in %s; do export \"$_v\"; %s done",
		    pairs,
		    lasting ? "printf '%s\\n' \"$_v\" >>/etc/environment;"
			    : "");
}

/* A name with blanks needs no quotes here, so its words are joined again. */
static void
take_folder(struct strings *script, const char *rest)
{
	strings_addf(script,
	    "_d=$(printf '%%s ' %s); _d=${_d%% }; "
	    "[ -d \"$_d\" ] || mkdir -p \"$_d\"; cd \"$_d\"",
	    rest);
}

/*
 * Adds one instruction to the recipe. Returns NULL, or what is wrong with it.
 */
static const char *
take(struct recipe *recipe, const char *word, const char *rest)
{
	if (*rest == '\0')
		return "something has to follow";
	if (equal(word, "FROM"))
		return take_from(recipe, rest);
	if (equal(word, "RUN"))
		return take_run(&recipe->script, rest);
	if (equal(word, "ENV") || equal(word, "ARG"))
		take_variables(&recipe->script, rest, equal(word, "ENV"));
	else if (equal(word, "WORKDIR"))
		take_folder(&recipe->script, rest);
	else if (equal(word, "COPY") || equal(word, "ADD"))
		return "a build sees none of your files; use RUN, or build the "
		       "image yourself and give its export to --from";
	else if (!words_have(ignored, word))
		return "only FROM, RUN, ENV, ARG and WORKDIR can be built";
	return NULL;
}

static void
take_line(struct recipe *recipe, char *line, const char *path, unsigned number)
{
	AUTO_FREE char *word = xstrndup(line, strcspn(line, " \t"));

	for (char *c = word; *c != '\0'; c++)
		*c = (char)toupper((unsigned char)*c);

	const char *fault = take(recipe, word, trim(line + strlen(word)));

	if (fault != NULL)
		die("%s:%u: %s: %s", path, number, word, fault);
}

void
recipe_read(struct recipe *recipe, const char *path)
{
	AUTO_STRINGS struct strings parts = { 0 };
	size_t length;
	AUTO_FREE char *text = read_file(path, FILE_MAX, &length);
	unsigned number = 0;

	if (text == NULL)
		die_errno("%s", path);
	if (strlen(text) != length)
		die("%s is not UTF-8 text; save it as UTF-8", path);

	char *line, *rest = text + (after(text, BOM) != NULL ? strlen(BOM) : 0);

	strings_add(&recipe->script, "set -ef; IFS=");
	while ((line = strsep(&rest, "\n")) != NULL) {
		const char first = *trim(line);
		const bool continues = ends_with(line, "\\");

		number++;
		if (first == '\0' || first == '#')
			continue;
		strings_take(&parts, xstrndup(line, strlen(line) - continues));
		if (continues)
			continue;

		AUTO_FREE char *whole = strings_join(&parts, "");

		take_line(recipe, trim(whole), path, number);
		strings_free(&parts);
	}
	if (parts.count > 0)
		die("%s ends in a \\", path);
	if (recipe->from == NULL)
		die("%s has no FROM", path);
}
