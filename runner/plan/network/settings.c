#include "network/settings.h"
#include "base/say.h"
#include "runner/plan/network/files.h"
#include "runner/plan/network/hosts.h"
#include "runner/plan/network/settings.h"

#define QUOTE(number) #number
#define LOOPBACK_URL(port) "http://127.0.0.1:" QUOTE(port)
#define PROXY_URL LOOPBACK_URL(PROXY_PORT)
#define INSIDE "localhost,127.0.0.1,::1,0.0.0.0,.localhost"
/*
 * The placeholder never changes, because Claude asks before it uses a new key.
 */
#define PLACEHOLDER "sk-ant-claude-safe-placeholder"

static void
set_proxy_variables(struct request *request)
{
	request_setenv(request, "http_proxy", PROXY_URL);
	request_setenv(request, "HTTP_PROXY", PROXY_URL);
	request_setenv(request, "https_proxy", PROXY_URL);
	request_setenv(request, "HTTPS_PROXY", PROXY_URL);
	/*
	 * Yarn 2 and later have no list of exceptions, so plain HTTP is left
	 * for a registry inside the session.
	 */
	request_setenv(request, "YARN_HTTPS_PROXY", PROXY_URL);
	request_setenv(request, "no_proxy", INSIDE);
	request_setenv(request, "NO_PROXY", INSIDE);
	request_setenv(request, "NODE_USE_ENV_PROXY", "1");
}

static const char *
first_set(const char *const *names)
{
	while (*names != NULL && env(*names) == NULL)
		names++;
	return *names != NULL ? env(*names) : NULL;
}

static void
set(struct strings *words, enum proxy_setting setting, const char *value)
{
	strings_put(words, setting, xstrdup(value != NULL ? value : ""));
}

static void
replace_company_proxy(struct request *request, struct strings *words)
{
	const char *const *names = WORDS("https_proxy", "HTTPS_PROXY",
	    "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY");

	set(words, PROXY_COMPANY, first_set(names));
	set(words, PROXY_DIRECT, first_set(WORDS("no_proxy", "NO_PROXY")));
	for (; *names != NULL; names++)
		request_setenv(request, *names, NULL);
	set_proxy_variables(request);
}

/*
 * Moves a secret to the proxy, and leaves a placeholder. True if there was one.
 */
static bool
withhold(struct request *request, struct strings *words,
    enum proxy_setting setting, const char *variable)
{
	const char *given = request_getenv(request, variable);
	AUTO_FREE char *copy = xstrdup(given != NULL ? given : "");
	const char *secret = trim(copy);

	if (*secret == '\0')
		return false;
	for (const char *c = secret; *c != '\0'; c++)
		if (*c < ' ' || *c > '~')
			die("%s holds a line break or a character that is not "
			    "ASCII; set it again",
			    variable);
	set(words, setting, secret);
	request_setenv(request, variable, PLACEHOLDER);
	return true;
}

static void
set_from_file(
    struct plan *plan, enum proxy_setting setting, const char *variable)
{
	struct strings *words = &plan->network.settings;
	AUTO_FREE char *text =
	    env(variable) != NULL ? read_if_there(plan, env(variable)) : NULL;
	AUTO_FREE char *joined =
	    format("%s%s\n", words->items[setting], text != NULL ? text : "");

	if (text != NULL)
		set(words, setting, joined);
}

static void
route_api(struct plan *plan, struct strings *forwarded)
{
	struct request *request = &plan->request;
	struct strings *words = &plan->network.settings;
	const bool key =
	    withhold(request, words, PROXY_KEY, "ANTHROPIC_API_KEY");
	const bool token =
	    withhold(request, words, PROXY_TOKEN, "ANTHROPIC_AUTH_TOKEN");
	const char *given = env("ANTHROPIC_BASE_URL");
	const char *api = given != NULL ? given : DEFAULT_API;
	struct url url;

	if (!url_parse(api, &url))
		die("ANTHROPIC_BASE_URL must be http[s]://HOST[:PORT][/PATH]");
	if (!key && !token) {
		if (target_is_loopback(&url.target))
			strings_addf(forwarded, "%u", url.target.port);
		return;
	}

	AUTO_FREE char *inside = format(PROXY_URL "%s", url.path);

	request_setenv(request, "ANTHROPIC_BASE_URL", inside);
	/*
	 * Claude turns tool search off for any address but Anthropic's, since a
	 * gateway may lack it. Our proxy only passes it on.
	 */
	if (after(api, DEFAULT_API) == url.path)
		request_setenv(request, "ENABLE_TOOL_SEARCH",
		    env("ENABLE_TOOL_SEARCH") != NULL
			? env("ENABLE_TOOL_SEARCH")
			: "true");
	set(words, PROXY_API, api);
	set(words, PROXY_PLACEHOLDER, PLACEHOLDER);
	set_from_file(plan, PROXY_CERTIFICATE, "CLAUDE_CODE_CLIENT_CERT");
	set_from_file(plan, PROXY_CERTIFICATE_KEY, "CLAUDE_CODE_CLIENT_KEY");
	set(words, PROXY_CERTIFICATE_PHRASE,
	    env("CLAUDE_CODE_CLIENT_KEY_PASSPHRASE"));
}

void
proxy_settings(struct plan *plan, struct strings *forwarded)
{
	struct request *request = &plan->request;
	struct strings *words = &plan->network.settings;

	for (size_t i = 0; i < PROXY_SETTINGS; i++)
		strings_add(words, "");
	replace_company_proxy(request, words);
	route_api(plan, forwarded);
	provider_ports(forwarded);
	set_from_file(plan, PROXY_AUTHORITIES, "NODE_EXTRA_CA_CERTS");
	set_from_file(plan, PROXY_AUTHORITIES, "SSL_CERT_FILE");
	set_from_file(plan, PROXY_AUTHORITIES, "CURL_CA_BUNDLE");
}
