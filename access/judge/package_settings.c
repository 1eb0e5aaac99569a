#include <ctype.h>
#include <string.h>

#include "access/judge/package_settings.h"
#include "base/text.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"
/* Some registries take a token as a part of their address. */
#define TOKEN_LENGTH_MIN 16

/* Both are in lower case, and point into the line. */
struct setting {
	const char *key, *value;
};

static const char *const secret_keys[] = { "*auth", "*authident", "*token",
	"*password", "*secret", "*apikey", "*api[_-]key", "key", NULL };

static const char *const harmless_keys[] = { "*registry", "*registryserver",
	"*url", "*mirror", "*host", "*-site", "*_site", "find-links", "*linker",
	"*hoist*", "*dir", "*folder", "*path", "*cafile", "cert", "*prefix",
	"*level", "*mode", "*version", "*strategy", "*timeout", "fetch-*",
	"*concurrency", "*sockets", "*method", "*shell", "node-options",
	"*release*age*", "access", "before", "cache", "include", "omit",
	"runtime", "spec", "tag", "target", NULL };

bool
is_package_settings(const char *name)
{
	return words_have(WORDS(".npmrc", ".yarnrc", ".yarnrc.yml",
			      "bunfig.toml", "pip.conf", "uv.toml"),
	    name);
}

static char *
unquote(char *text)
{
	text = trim(text);
	text += strspn(text, "\"'");
	for (char *end = strchr(text, '\0');
	     end > text && strchr("\"'", end[-1]) != NULL;)
		*--end = '\0';
	return text;
}

/* The formats write a setting as "key=value", "key: value" or "key value". */
static struct setting
parse(char *line)
{
	for (char *c = line; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	line += strspn(line, BLANKS "-#;");

	char *end = line + strcspn(line, BLANKS "=");
	char *value = end + strspn(end, BLANKS "=");

	if (end > line && end[-1] == ':')
		end--;
	*end = '\0';
	return (struct setting){ unquote(line), unquote(value) };
}

static bool
is_switch(const char *value)
{
	return words_have(WORDS("true", "false"), value);
}

static bool
is_variable(const char *value)
{
	return words_match(WORDS("${*}", "$[a-z_]*"), value);
}

static bool
has_login(const char *text)
{
	for (const char *host; (host = strstr(text, "://")) != NULL;
	     text = host) {
		host += strlen("://");

		const size_t length = strcspn(host, "@/" BLANKS);

		if (host[length] == '@' && memchr(host, '$', length) == NULL)
			return true;
	}
	return false;
}

static bool
has_random_word(const char *text)
{
	for (size_t length; *text != '\0'; text += length > 0 ? length : 1) {
		length = strspn(text, LETTERS DIGITS);
		if (length >= TOKEN_LENGTH_MIN &&
		    strcspn(text, DIGITS) < length)
			return true;
	}
	return false;
}

static bool
gives_secret(const char *line)
{
	AUTO_FREE char *copy = xstrdup(line);
	const struct setting setting = parse(copy);
	const char *value = setting.value;

	if (has_login(line))
		return true;
	if (*value == '\0' || is_switch(value) || is_variable(value))
		return false;
	/* The last two are a table on one line, as in bunfig.toml. */
	return words_match(secret_keys, setting.key) ||
	    (strstr(value, "://") != NULL && has_random_word(value)) ||
	    words_match(
		WORDS("{*token*[\"'][!$]*", "{*password*[\"'][!$]*"), value);
}

static bool
is_harmless(const char *line)
{
	AUTO_FREE char *copy = xstrdup(line);
	const struct setting setting = parse(copy);
	const char *value = setting.value;

	if (strchr("#;", line[strspn(line, BLANKS)]) != NULL ||
	    gives_secret(line) || has_random_word(setting.key) ||
	    has_random_word(value))
		return false;
	/* A heading: "[install]", or "npmScopes:". */
	if (*value == '\0')
		return *setting.key == '[' || ends_with(line, ":");
	return is_switch(value) ||
	    (words_match(harmless_keys, setting.key) &&
		strpbrk(value, "?#;") == NULL &&
		!words_match(WORDS("*://*@*"), value));
}

bool
has_token(const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, skip_bom(text), "\r\n");
	for (size_t i = 0; i < lines.count; i++)
		if (gives_secret(lines.items[i]))
			return true;
	return false;
}

char *
harmless_lines(const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_STRINGS struct strings kept = { 0 };

	strings_split(&lines, skip_bom(text), "\r\n");
	for (size_t i = 0; i < lines.count; i++)
		if (is_harmless(lines.items[i]))
			strings_addf(&kept, "%s\n", lines.items[i]);
	return strings_join(&kept, "");
}
