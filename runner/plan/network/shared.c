#include <string.h>

#include "base/say.h"
#include "network/settings.h"
#include "runner/plan/network/shared.h"

#define USER "session"

static char *
base64(const char *text)
{
	static const char digits[] =
	    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const unsigned char *bytes = (const unsigned char *)text;
	const size_t bits = strlen(text) * 8;
	char *out = xcalloc(bits / 6 + 5, 1);
	size_t length = 0;

	for (size_t at = 0; at < bits; at += 6) {
		const unsigned pair = bytes[at / 8] * 256U + bytes[at / 8 + 1];

		out[length++] = digits[(pair >> (10 - at % 8)) % 64];
	}
	while (length % 4 != 0)
		out[length++] = '=';
	return out;
}

/*
 * The secret goes first. Claude remembers a key by its last 20 characters, so
 * it does not ask about the key again in each session.
 */
static void
share_api(struct request *request, struct strings *words, uint16_t port,
    const char *secret)
{
	const char *usual = words->items[PROXY_PLACEHOLDER];
	char *placeholder = format("sk-ant-%s-%s", secret, usual);
	struct url api;

	if (!url_parse(words->items[PROXY_API], &api))
		die("ANTHROPIC_BASE_URL is not a URL");

	AUTO_FREE char *url = format("http://127.0.0.1:%u%s", port, api.path);

	request_setenv(request, "ANTHROPIC_BASE_URL", url);
	if (*words->items[PROXY_KEY] != '\0')
		request_setenv(request, "ANTHROPIC_API_KEY", placeholder);
	if (*words->items[PROXY_TOKEN] != '\0')
		request_setenv(request, "ANTHROPIC_AUTH_TOKEN", placeholder);
	strings_put(words, PROXY_PLACEHOLDER, placeholder);
}

/* Java dials 127.0.0.1 as ::ffff:127.0.0.1, which no profile can name. */
static void
keep_java_on_ipv4(struct request *request)
{
	const char *yours = request_getenv(request, "JAVA_TOOL_OPTIONS");
	AUTO_FREE char *options = format("-Djava.net.preferIPv4Stack=true%s%s",
	    yours != NULL ? " " : "", yours != NULL ? yours : "");

	request_setenv(request, "JAVA_TOOL_OPTIONS", options);
}

void
proxy_share(struct request *request, struct strings *words, uint16_t port,
    const char *secret)
{
	AUTO_FREE char *login = format(USER ":%s", secret);
	AUTO_FREE char *encoded = base64(login);
	AUTO_FREE char *url = format("http://%s@127.0.0.1:%u", login, port);

	for (const char *const *name = WORDS("http_proxy", "HTTP_PROXY",
		 "https_proxy", "HTTPS_PROXY", "YARN_HTTPS_PROXY");
	     *name != NULL; name++)
		request_setenv(request, *name, url);
	strings_put(words, PROXY_PASS, format("Basic %s", encoded));
	request_set_number(request, SET_SHARED_PORT, port);
	request_setenv(
	    request, PORT_VARIABLE, request->settings[SET_SHARED_PORT]);
	request_setenv(request, PASS_VARIABLE, words->items[PROXY_PASS]);
	keep_java_on_ipv4(request);
	if (*words->items[PROXY_API] != '\0')
		share_api(request, words, port, secret);
}
