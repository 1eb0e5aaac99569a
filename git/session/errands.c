#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "channel/errand.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/session/errands.h"
#include "policy/deny_glob.h"
#include "runner/plan/errands.h"

#define ERRANDS_FILE ".config/git/errands"

bool
git_url_needs_login(const char *url)
{
	if (strstr(url, "://") != NULL)
		return words_match(WORDS("http://*", "https://*", "ssh://*",
				       "git+ssh://*", "ssh+git://*"),
		    url);
	return url[strcspn(url, ":/")] == ':' && strstr(url, "::") == NULL;
}

/* A remote that has a way of its own to its server keeps that. */
static bool
is_plain_remote(const struct strings *config, const char *prefix)
{
	for (const char *const *name =
		 WORDS("vcs", "uploadpack", "receivepack");
	     *name != NULL; name++) {
		AUTO_FREE char *key = format("%s%s", prefix, *name);

		if (git_config_last(config, key) != NULL)
			return false;
	}
	return true;
}

/*
 * A remote's "vcs" names a helper and leaves its URL as it is, which gh reads.
 * git finds a helper by an alias too, so it does not depend on the PATH.
 */
static void
route_remotes(const struct plan *plan, const struct strings *config,
    struct strings *pairs)
{
	AUTO_FREE char *shim = errand_shim(plan, GIT_SHIM_FOLDER "/remote");
	AUTO_FREE char *quoted = shell_quote(shim);

	strings_add(pairs, "alias.remote-claude-safe");
	strings_addf(pairs, "!%s", quoted);
	for (size_t i = 0; i < config->count; i += 2) {
		const char *key = config->items[i];

		if (!words_match(WORDS("remote.*.url"), key) ||
		    !git_url_needs_login(config->items[i + 1]))
			continue;

		AUTO_FREE char *prefix =
		    xstrndup(key, strlen(key) - strlen("url"));

		if (!is_plain_remote(config, prefix))
			continue;
		strings_addf(pairs, "%svcs", prefix);
		strings_add(pairs, "claude-safe");
	}
}

/* git passes over an included file that is missing. */
static void
include_here(const struct plan *plan, const char *name, struct strings *pairs)
{
	AUTO_FREE char *pattern = glob_quote(plan->git_folder);

	for (const char *const *rest = WORDS("", "/worktrees/*"); *rest != NULL;
	     rest++) {
		strings_addf(
		    pairs, "includeif.gitdir:%s%s.path", pattern, *rest);
		strings_take(pairs, path_join(plan->store, name));
	}
}

/*
 * The home is shared by the project's sessions, so each has a file of its own,
 * which is made only if you turn signing on or off while it runs.
 */
static void
plan_signing(struct plan *plan, struct strings *overruling)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *always = path_join(plan->home, ".config/git/signing");

	plan->signing_file = format("%s-%s", always, token);
	if (plan->options.errands[ERRAND_SIGN]) {
		steps_add(
		    &plan->request.store, STORE_FILE, always, GIT_SIGNING);
		include_here(plan, always, overruling);
	}
	include_here(plan, plan->signing_file, overruling);
}

void
git_plan_errands(struct plan *plan, struct strings *overruling)
{
	if (plan->git_folder == NULL)
		return;

	AUTO_FREE char *text = git_read(plan->git_folder, "config");
	AUTO_STRINGS struct strings config = git_config_pairs(text),
				    pairs = { 0 };
	AUTO_FREE char *file = path_join(plan->home, ERRANDS_FILE);
	const char *signs = git_config_last(&config, "commit.gpgsign");

	if (signs != NULL)
		plan->signs_by_default = git_config_is_true(signs);
	route_remotes(plan, &config, &pairs);
	strings_add_all(&pairs,
	    WORDS("gpg.format", "ssh", "user.signingkey", "outside",
		"gpg.ssh.program"));
	strings_take(&pairs, errand_shim(plan, GIT_SHIM_FOLDER "/sign"));

	AUTO_FREE char *settings = git_config_text(&pairs);

	plan_home_file(plan, ERRANDS_FILE, settings);
	include_here(plan, file, overruling);
	plan_signing(plan, overruling);
}

/* The helper reads the variable when git asks, so no file holds the token. */
static void
use_token(const struct plan *plan, const char *host, const char *const *names,
    struct strings *settings)
{
	while (*names != NULL && request_getenv(&plan->request, *names) == NULL)
		names++;
	if (*names == NULL || host == NULL)
		return;
	strings_addf(settings, "credential.https://%s.helper", host);
	strings_addf(settings,
	    "!f() { [ \"$1\" != get ] || printf 'username=x-access-token\\npassword=%%s\\n' \"$%s\"; }; f",
	    *names);
}

void
git_use_tokens(const struct plan *plan, struct strings *settings)
{
	for (const char *const *host =
		 WORDS("github.com", "gist.github.com", "*.ghe.com");
	     *host != NULL; host++)
		use_token(
		    plan, *host, WORDS("GH_TOKEN", "GITHUB_TOKEN"), settings);
	use_token(plan, request_getenv(&plan->request, "GH_HOST"),
	    WORDS("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"), settings);
}
