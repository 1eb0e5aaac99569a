#include <ctype.h>
#include <string.h>

#include "access/judge/package_settings.h"
#include "base/text.h"

#define BLANKS " \t"
#define WORD NAME_LETTERS "-"
/* Some registries take a token as a part of their address. */
#define TOKEN_LENGTH_MIN 16
#define TOKEN_CHANGES_MIN 4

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
	"*release*age*", "access", "before", "cache", "include", "name", "omit",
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
	return words_match(WORDS("${*}", "$[a-zA-Z_]*"), value);
}

/* An address in a line. A login, if any, lies before the host. */
struct address {
	const char *start, *host, *end;
};

static bool
next_address(const char *text, struct address *address)
{
	const char *scheme = strstr(text, "://");

	if (scheme == NULL)
		return false;
	address->start = address->host = scheme + strlen("://");
	address->end = address->start + strcspn(address->start, BLANKS "\"',");
	for (const char *c = address->start; c < address->end && *c != '/'; c++)
		if (*c == '@')
			address->host = c + 1;
	return true;
}

static bool
is_local(const char *host)
{
	return words_match(WORDS("localhost[:/]*", "127.0.0.1[:/]*"), host);
}

/* A name with no password is secret only if it is a token in its place. */
static bool
is_secret_login(const char *login)
{
	const char *colon = strchr(login, ':');

	if (colon != NULL)
		return !is_variable(colon + 1);
	return !is_variable(login) && strlen(login) >= TOKEN_LENGTH_MIN &&
	    !equal(login, "oauth2accesstoken");
}

bool
has_random_word(const char *text)
{
	for (size_t length; *text != '\0'; text += length > 0 ? length : 1) {
		size_t changes = 0;

		length = strspn(text, WORD);
		for (size_t i = 1; i < length; i++) {
			const unsigned char a = (unsigned char)text[i - 1];
			const unsigned char b = (unsigned char)text[i];

			changes += (islower(a) && isupper(b)) ||
			    (isalpha(a) && isdigit(b)) ||
			    (isdigit(a) && isalpha(b));
		}
		if (length >= TOKEN_LENGTH_MIN && changes >= TOKEN_CHANGES_MIN)
			return true;
	}
	return false;
}

static bool
has_secret_address(const char *line)
{
	for (struct address at; next_address(line, &at); line = at.end) {
		const size_t length = (size_t)(at.host - at.start);
		AUTO_FREE char *login =
		    xstrndup(at.start, length > 0 ? length - 1 : 0);
		AUTO_FREE char *rest =
		    xstrndup(at.host, (size_t)(at.end - at.host));

		if (!is_local(rest) &&
		    (is_secret_login(login) || has_random_word(rest)))
			return true;
	}
	return false;
}

/* As in bunfig.toml: scope = { token = "...", url = "..." } */
static bool
has_token_in_table(const char *value)
{
	for (const char *const *name = WORDS("token", "password");
	     *name != NULL; name++) {
		const char *at = *value == '{' ? strstr(value, *name) : NULL;

		if (at != NULL && (at = strpbrk(at, "\"'")) != NULL &&
		    at[1] != '$')
			return true;
	}
	return false;
}

static bool
is_comment(const char *line)
{
	return strchr("#;", line[strspn(line, BLANKS)]) != NULL;
}

static bool
gives_secret(const char *line)
{
	AUTO_FREE char *copy = xstrdup(line);
	const struct setting setting = parse(copy);
	const char *key = setting.key, *value = setting.value;

	/*
	 * Yarn names a plugin by its commit, and a dummy will do for a local
	 * registry.
	 */
	if (equal(key, "spec") ||
	    (after(key, "//") != NULL && is_local(key + 2)))
		return false;
	if (has_secret_address(line))
		return true;
	if (*value == '\0' || is_switch(value) || is_variable(value) ||
	    (is_comment(line) && strpbrk(line, "=:") == NULL))
		return false;
	/* A proxy's address may lack the scheme. */
	return words_match(secret_keys, key) || has_token_in_table(value) ||
	    (ends_with(key, "proxy") && strchr(value, '@') != NULL &&
		strchr(value, '$') == NULL);
}

static bool
is_harmless(const char *line)
{
	AUTO_FREE char *copy = xstrdup(line);
	const struct setting setting = parse(copy);
	const char *value = setting.value;

	if (is_comment(line) || gives_secret(line) || has_random_word(line))
		return false;
	/* It is a heading, such as "[install]" or "npmScopes:". */
	if (*value == '\0')
		return *setting.key == '[' || ends_with(line, ":");
	return is_switch(value) ||
	    (words_match(harmless_keys, setting.key) && !equal(value, "[") &&
		strpbrk(value, "?#;{") == NULL &&
		(strstr(value, "://") == NULL || strchr(value, '@') == NULL));
}

/* Without its registry, a tool would look for private names in a public one. */
static char *
without_logins(const char *line)
{
	AUTO_STRINGS struct strings parts = { 0 };

	for (struct address at; next_address(line, &at); line = at.end)
		strings_addf(&parts, "%.*s%.*s", (int)(at.start - line), line,
		    (int)(at.end - at.host), at.host);
	strings_add(&parts, line);
	return strings_join(&parts, "");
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
	for (size_t i = 0; i < lines.count; i++) {
		AUTO_FREE char *line = without_logins(lines.items[i]);

		if (is_harmless(line))
			strings_addf(&kept, "%s\n", line);
	}
	return strings_join(&kept, "");
}
