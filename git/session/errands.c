#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "channel/errand.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/session/errands.h"
#include "network/allowlist.h"
#include "policy/deny_glob.h"
#include "runner/plan/errands.h"

/* These lie side by side in the session's home, and may include each other. */
#define FOLDER ".config/git/"
#define ADVICE "advice"
#define ROUTES "routes"
#define SIGNING "signing"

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

/* Whether it is on a web server that the session cannot reach by itself. */
static bool
is_walled_off(const struct plan *plan, const char *text)
{
	AUTO_FREE char *plain = without_logins(text);
	const struct strings *rules = &plan->network.rules;
	struct allowlist allowed = { 0 };
	struct url url;

	if (!plan->network.walled || !url_parse(plain, &url))
		return false;
	for (size_t i = 0; i < rules->count; i++)
		free(allowlist_add(&allowed, rules->items[i]));

	const bool open = allowlist_allows(&allowed, &url.target);

	allowlist_free(&allowed);
	return !open;
}

/*
 * A remote's "vcs" names a helper and leaves its URL as it is, which gh reads.
 * While errands are off, only a remote that would fail anyway gets the helper,
 * since git would not say why.
 */
static void
route_remotes(const struct plan *plan, const struct strings *config,
    struct strings *routes, struct strings *advice)
{
	for (size_t i = 0; i < config->count; i += 2) {
		const char *key = config->items[i], *url = config->items[i + 1];

		if (!words_match(WORDS("remote.*.url"), key) ||
		    !git_url_needs_login(url))
			continue;

		AUTO_FREE char *prefix =
		    xstrndup(key, strlen(key) - strlen("url"));
		AUTO_FREE char *vcs = format("%svcs", prefix);

		if (!is_plain_remote(config, prefix))
			continue;
		strings_add_all(routes, WORDS(vcs, "claude-safe"));
		if (is_walled_off(plan, url))
			strings_add_all(advice, WORDS(vcs, "claude-safe"));
	}
}

/* `before' is what the setting needs in front of a command line. */
static void
add_command(const struct plan *plan, struct strings *pairs, const char *key,
    const char *before, const char *name)
{
	AUTO_FREE char *shim = errand_shim(plan, name);
	AUTO_FREE char *quoted = shell_quote(shim);

	strings_add(pairs, key);
	strings_addf(pairs, "%s%s", before, quoted);
}

static void
add_signer(const struct plan *plan, struct strings *pairs)
{
	strings_add_all(pairs,
	    WORDS("gpg.format", "ssh", "user.signingkey", YOUR_KEY,
		"gpg.ssh.program"));
	strings_take(pairs, errand_shim(plan, GIT_SHIM_FOLDER "/sign"));
}

/* git finds a helper by an alias too, so it does not depend on the PATH. */
static void
add_shims(const struct plan *plan, struct strings *advice)
{
	add_command(plan, advice, "alias.remote-claude-safe", "!",
	    GIT_SHIM_FOLDER "/remote");
	add_command(
	    plan, advice, "credential.helper", "!", GIT_SHIM_FOLDER "/login");
	add_command(
	    plan, advice, "core.sshcommand", "", GIT_SHIM_FOLDER "/ssh");
	strings_add_all(advice, WORDS("protocol.claude-safe.allow", "always"));
	add_signer(plan, advice);
}

static void
put_file(struct plan *plan, const char *name, const struct strings *pairs)
{
	AUTO_FREE char *path = format(FOLDER "%s", name);
	AUTO_FREE char *text = git_config_text(pairs);

	plan_home_file(plan, path, text);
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
		strings_addf(
		    pairs, "%s/%s/" FOLDER "%s", plan->store, plan->home, name);
	}
}

/*
 * The home is shared by the project's sessions, so each has a switch file of
 * its own, which is made only if you turn an errand on or off while it runs.
 */
static void
add_switches(struct plan *plan, struct strings *overruling)
{
	const bool *allowed = plan->options.errands;
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *name = format("switch-%s", token);

	if (errands_use_remotes(allowed))
		include_here(plan, ROUTES, overruling);
	if (allowed[ERRAND_SIGN])
		include_here(plan, SIGNING, overruling);
	include_here(plan, name, overruling);
	plan->switch_file = format("%s/" FOLDER "%s", plan->home, name);
}

char *
git_switches(const bool allowed[ERRANDS])
{
	return format("%s%s",
	    errands_use_remotes(allowed) ? "[include]\n\tpath = " ROUTES "\n"
					 : "",
	    allowed[ERRAND_SIGN] ? "[include]\n\tpath = " SIGNING "\n"
				 : "[commit]\n\tgpgsign = false\n");
}

void
git_plan_errands(
    struct plan *plan, struct strings *defaults, struct strings *overruling)
{
	if (plan->git_folder == NULL)
		return;

	AUTO_FREE char *text = git_read(plan->git_folder, "config");
	AUTO_STRINGS struct strings config = git_config_pairs(text);
	AUTO_STRINGS struct strings advice = { 0 }, routes = { 0 },
				    signing = { 0 };
	const char *signs = git_config_last(&config, "commit.gpgsign");

	if (signs != NULL)
		plan->signs_by_default = git_config_is_true(signs);
	add_shims(plan, &advice);
	route_remotes(plan, &config, &routes, &advice);
	add_signer(plan, &signing);
	strings_add_all(&signing, WORDS("commit.gpgsign", "true"));
	put_file(plan, ADVICE, &advice);
	put_file(plan, ROUTES, &routes);
	put_file(plan, SIGNING, &signing);
	include_here(plan, ADVICE, defaults);
	add_switches(plan, overruling);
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
