#include <string.h>
#include <unistd.h>

#include "base/say.h"
#include "base/user.h"
#include "policy/clouds.h"
#include "runner/plan/expose.h"
#include "runner/plan/variables.h"

static const char *const allowed[] = { "PATH", "LANG", "LANGUAGE", "LC_*", "TZ",
	"TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM",
	"COLORFGBG", "NO_COLOR", "FORCE_COLOR", "CLICOLOR*", "VTE_VERSION",
	"INSIDE_EMACS", "TERMINAL_EMULATOR", "EDITOR", "VISUAL", "PAGER",
	"LESS", "SHELL", "CI", "ANTHROPIC_*", "CLAUDE_CODE_*",
	"CLAUDE_AGENT_SDK_*", "DISABLE_*", "MCP_*", "MAX_*_TOKENS",
	"BASH_*_TIMEOUT_MS", "BASH_MAX_OUTPUT_LENGTH", "API_TIMEOUT_MS",
	"DO_NOT_TRACK", "USE_BUILTIN_RIPGREP", "HTTP_PROXY", "HTTPS_PROXY",
	"NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_DIR",
	"TERMINFO", NULL };

const char *const authority_variables[] = { "NODE_EXTRA_CA_CERTS",
	"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
	"REQUESTS_CA_BUNDLE", "PIP_CERT", "CARGO_HTTP_CAINFO",
	"NPM_CONFIG_CAFILE", "AWS_CA_BUNDLE", NULL };

static const char *const aws[] = { "AWS_REGION", "AWS_DEFAULT_REGION",
	"AWS_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY",
	"AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", NULL };
static const char *const google[] = { "CLOUD_ML_REGION", "VERTEX_REGION_*",
	"GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", NULL };

char *
variable_name(const char *variable)
{
	return xstrndup(variable, strcspn(variable, "="));
}

bool
variable_is_agent(const char *name)
{
	return words_match(WORDS("SSH_AUTH_SOCK", "SSH_AGENT_*", "GPG_*",
			       "GNUPGHOME", "DBUS_*"),
	    name);
}

/*
 * Some secrets, such as ANTHROPIC_ADMIN_KEY, are named like Claude's own
 * variables but are not for Claude.
 */
static bool
is_other_secret(const char *name)
{
	return words_match(WORDS("ANTHROPIC_*", "MCP_*"), name) &&
	    words_match(
		WORDS("*KEY*", "*TOKEN", "*TOKEN_*", "*SECRET*", "*PASSWORD*"),
		name) &&
	    !words_match(WORDS("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
			     "ANTHROPIC_AWS_API_KEY", "ANTHROPIC_FOUNDRY_*",
			     "ANTHROPIC_IDENTITY_TOKEN*", "MCP_CLIENT_SECRET",
			     "MCP_XAA_IDP_CLIENT_SECRET"),
		name);
}

bool
variable_is_listed(const char *name)
{
	/* The session has a /tmp of its own. */
	return (words_match(allowed, name) ||
		   words_have(authority_variables, name) ||
		   words_match(aws, name) || words_match(google, name)) &&
	    !equal(name, "CLAUDE_CODE_TMPDIR") && !is_other_secret(name);
}

bool
variable_is_allowed(const char *name)
{
	if (words_match(aws, name))
		return uses_cloud(ANY_AWS);
	if (words_match(google, name))
		return uses_cloud(ANY_GOOGLE);
	return variable_is_listed(name);
}

static void
check_passed(const struct strings *names)
{
	for (size_t i = 0; i < names->count; i++) {
		if (variable_is_agent(names->items[i]))
			die("--pass-env %s: it would let the session act as you",
			    names->items[i]);
		if (strchr(names->items[i], '=') != NULL)
			die("--pass-env takes a name, without its value");
	}
}

/* The file may lie in a project, where a session could have left a link. */
void
variable_expose(struct plan *plan, const char *variable)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (env(variable) == NULL || !trail_follow(&trail, plan, env(variable)))
		return;
	if (!trail.planted)
		plan_show(plan, env(variable));
	else if (plan_shows(plan, trail.real))
		expose_links(plan, &trail);
	else
		warning(PLANTED_LINK, variable, trail.real);
}

void
plan_environment(struct plan *plan)
{
	const char *name = plan->walls.account ? runner()->name : you()->name;
	struct request *request = &plan->request;

	check_passed(&plan->options.pass_env);
	for (char **variable = environ; *variable != NULL; variable++) {
		AUTO_FREE char *key = variable_name(*variable);

		if (variable_is_allowed(key) ||
		    strings_has(&plan->options.pass_env, key))
			strings_add(&request->environment, *variable);
	}
	variable_expose(plan, "TERMINFO");
	request_setenv(request, "USER", name);
	request_setenv(request, "LOGNAME", name);
	request_setenv(request, "CLAUDE_SAFE", "1");
	/* A session cannot update your Claude, and must not install another. */
	request_setenv(request, "DISABLE_UPDATES", "1");
}
