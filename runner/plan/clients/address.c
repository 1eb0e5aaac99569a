#include <string.h>

#include "access/judge/package_settings.h"
#include "base/text.h"
#include "runner/plan/clients/address.h"

#define SEPARATORS " \t\n,|"
#define NOWHERE "https://address-withheld.invalid/"

static bool
add_path(struct strings *parts, const char *path)
{
	while (*path == '/') {
		AUTO_FREE char *name =
		    xstrndup(path + 1, strcspn(path + 1, "/?#"));
		const bool plain =
		    !words_match(WORDS("*[!A-Za-z0-9._~@+*%-]*"), name) &&
		    !has_random_word(name);

		strings_addf(parts, "/%s", plain ? name : "token-withheld");
		path += 1 + strlen(name);
	}
	/* What seems a query may be the end of a password. */
	return strchr(path, '@') == NULL;
}

static bool
is_host(const char *host, bool has_scheme, const char *path)
{
	const char *colon = strrchr(host, ':');
	uint64_t port;

	if (words_match(WORDS("*[!][A-Za-z0-9._:*!+-]*"), host))
		return false;
	/* A password may hold a slash, and a feed's name an at sign. */
	if (strchr(path, '@') != NULL)
		return colon == NULL && strchr(host, '.') != NULL;
	return !has_scheme || colon == NULL || ends_with(host, "]") ||
	    parse_number(colon + 1, UINT16_MAX, &port);
}

/* uv writes NAME=https://HOST, cargo sparse+https://HOST, and Go just HOST. */
static bool
add_word(struct strings *parts, const char *word)
{
	const char *mark = strstr(word, "://");
	const char *start = mark != NULL ? mark + strlen("://") : word;
	AUTO_FREE char *scheme =
	    xstrndup(word, mark != NULL ? (size_t)(mark - word) : 0);
	AUTO_FREE char *authority = xstrndup(start, strcspn(start, "/?"));
	const char *at = mark != NULL ? strrchr(authority, '@') : NULL;
	const char *host = at != NULL ? at + 1 : authority;
	const char *path = start + strlen(authority);

	if (words_match(WORDS("*[!A-Za-z0-9_=+-]*"), scheme) ||
	    !is_host(host, mark != NULL, path))
		return false;
	strings_addf(parts, "%.*s%s%s", (int)(start - word), word,
	    ends_with(scheme, "ssh") && after(authority, "git@") ? "git@" : "",
	    host);
	return add_path(parts, path);
}

char *
without_tokens(const char *value)
{
	AUTO_STRINGS struct strings parts = { 0 };

	for (value += strspn(value, SEPARATORS); *value != '\0';) {
		AUTO_FREE char *word =
		    xstrndup(value, strcspn(value, SEPARATORS));
		const char *end = value + strlen(word);

		if (!add_word(&parts, word))
			return xstrdup(NOWHERE);
		value = end + strspn(end, SEPARATORS);
		if (*value != '\0')
			strings_addf(
			    &parts, "%c", strchr(",|", *end) ? *end : ' ');
	}
	return strings_join(&parts, "");
}
