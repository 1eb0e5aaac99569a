#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/say.h"
#include "base/state.h"
#include "policy/deny_parse.h"
#include "policy/lines.h"
#include "sync/team.h"

#define SECONDS_MAX 15L
#define REDIRECTS_MAX 5L

#if CURL_AT_LEAST_VERSION(7, 85, 0)
#define REDIRECT_TO_HTTPS_ONLY(curl) \
	curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, "https")
#else
#define REDIRECT_TO_HTTPS_ONLY(curl) \
	curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS, CURLPROTO_HTTPS)
#endif

struct body {
	char *text;
	size_t length;
};

static size_t
receive(char *data, size_t size, size_t count, void *context)
{
	struct body *body = context;

	if (size * count > LINES_MAX_FILE - body->length)
		return 0;
	memcpy(body->text + body->length, data, size * count);
	body->length += size * count;
	return size * count;
}

static bool
set_options(CURL *curl, const char *url, struct body *body)
{
	const char *roots = env("SSL_CERT_FILE");

	return !curl_easy_setopt(curl, CURLOPT_URL, url) &&
	    !REDIRECT_TO_HTTPS_ONLY(curl) &&
	    !curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L) &&
	    !curl_easy_setopt(curl, CURLOPT_MAXREDIRS, REDIRECTS_MAX) &&
	    !curl_easy_setopt(curl, CURLOPT_TIMEOUT, SECONDS_MAX) &&
	    !curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive) &&
	    !curl_easy_setopt(curl, CURLOPT_WRITEDATA, body) &&
	    (roots == NULL || !curl_easy_setopt(curl, CURLOPT_CAINFO, roots));
}

/* These return NULL, or what went wrong. */
static char *
download(const char *url, struct body *body)
{
	CURL *curl = curl_easy_init();
	CURLcode code = CURLE_FAILED_INIT;
	long status = 0;

	if (curl != NULL && set_options(curl, url, body) &&
	    (code = curl_easy_perform(curl)) == CURLE_OK)
		code = curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_cleanup(curl);
	if (code == CURLE_WRITE_ERROR)
		return xstrdup("it is larger than 1 MiB");
	if (code != CURLE_OK)
		return xstrdup(curl_easy_strerror(code));
	return status == 200 ? NULL : format("HTTP status %ld", status);
}

/* A login page or an empty answer must not replace the rules. */
static char *
check(const struct body *body)
{
	struct deny_list list = { 0 };
	const char *error = deny_parse(&list, body->text, body->length);
	char *problem = NULL;

	if (strchr("<{", body->text[strspn(body->text, " \t\r\n")]) != NULL)
		problem = xstrdup("the answer is not a deny list");
	else if (error != NULL)
		problem = format("line %u: %s", list.error_line, error);
	else if (list.include_count > 0)
		problem = xstrdup("a team list may not include another");
	else if (list.count == 0)
		problem = xstrdup("it holds no rule");
	deny_list_free(&list);
	return problem;
}

char *
team_fetch(const struct team_list *team, size_t *length)
{
	struct body body = { xcalloc(LINES_MAX_FILE + 1, 1), 0 };
	AUTO_FREE char *problem = download(team->url, &body);

	if (problem == NULL && (problem = check(&body)) == NULL) {
		*length = body.length;
		return body.text;
	}
	warning("cannot fetch %s: %s; trying the last good copy", team->shown,
	    problem);
	free(body.text);
	return NULL;
}

char *
team_update(const struct team_list *team, size_t *length)
{
	char *text = team_fetch(team, length);

	if (text != NULL &&
	    replace_file(state_folder(), team->copy, text, *length, 0600) == -1)
		die_errno("cannot keep a copy of %s", team->shown);
	return text;
}
