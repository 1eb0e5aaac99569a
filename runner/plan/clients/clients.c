#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/clients/address.h"
#include "runner/plan/clients/authorities.h"
#include "runner/plan/clients/clients.h"
#include "runner/plan/clients/filter.h"
#include "runner/plan/clients/identity.h"
#include "runner/plan/clients/java.h"
#include "runner/plan/clients/pnpm.h"
#include "runner/plan/expose.h"
#include "runner/plan/variables.h"

#define SETTINGS_MAX ((size_t)256 << 10)
#define PNPM_RC ".config/pnpm/rc"

static const char *const variables[] = { "NPM_CONFIG_REGISTRY",
	"npm_config_registry", "npm_config_@*:registry", "PNPM_CONFIG_REGISTRY",
	"pnpm_config_registry", "COREPACK_NPM_REGISTRY", "YARN_REGISTRY",
	"YARN_NPM_REGISTRY_SERVER", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL",
	"PIP_TRUSTED_HOST", "UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL",
	"UV_EXTRA_INDEX_URL", "CARGO_REGISTRIES_*_INDEX",
	"CARGO_REGISTRY_DEFAULT", "GOPROXY", "GOPRIVATE", "GONOPROXY",
	"GOSUMDB", "GONOSUMDB", "GOINSECURE", NULL };

/* pnpm refuses a node_modules that was laid out by other settings. */
static const char *const npm[] = { "registry", "@*:registry", "strict-ssl",
	"ignore-scripts", "legacy-peer-deps", "save-exact", "node-linker",
	"shamefully-hoist", "auto-install-peers", NULL };
static const char *const pnpm[] = { "registry", "registries.*", "ignoreScripts",
	"nodeLinker", "shamefullyHoist", "autoInstallPeers", NULL };
static const char *const yarn[] = { "npmRegistryServer",
	"npmScopes.*.npmRegistryServer", "enableScripts", "nodeLinker", NULL };
static const char *const pip[] = { "*.index[-_]url", "*.extra[-_]index[-_]url",
	"*.trusted[-_]host", NULL };
static const char *const uv[] = { "index-url", "extra-index-url",
	"pip.index-url", "pip.extra-index-url", "index.name", "index.url",
	"index.default", "index.explicit", "index-strategy", NULL };
static const char *const cargo[] = { "registries.*.index", "registry.default",
	"source.*.registry", "source.*.replace-with", "net.git-fetch-with-cli",
	NULL };
static const char *const maven[] = { "settings.mirrors.mirror.id",
	"settings.mirrors.mirror.url", "settings.mirrors.mirror.mirrorOf",
	"settings.mirrors.mirror.blocked", "settings.profiles.profile.id",
	"settings.profiles.profile.activation.activeByDefault",
	"settings.profiles.profile.*epositories.*epository.id",
	"settings.profiles.profile.*epositories.*epository.url",
	"settings.profiles.profile.*epositories.*epository.*s.enabled",
	"settings.activeProfiles.activeProfile", NULL };
static const char *const gradle[] = { "allprojects", "buildscript", "gradle",
	"beforeSettings", "settingsEvaluated", "settings", "it",
	"pluginManagement", "dependencyResolutionManagement", "repositories",
	"clear", "maven", "mavenCentral", "mavenLocal", "google",
	"gradlePluginPortal", "url", "setUrl", "uri", "allowInsecureProtocol",
	"isAllowInsecureProtocol", "true", "false", NULL };
static const char *const nothing[] = { NULL };

static const struct source {
	const char *name; /* in your home, and in the session's */
	void (*filter)(struct filter *, const char *);
	const char *const *wanted;
	/* If this is set, it stands for that front part of the name. */
	const char *variable, *front;
} sources[] = {
	{ ".npmrc", filter_ini, npm, "NPM_CONFIG_USERCONFIG", ".npmrc" },
	{ PNPM_RC, filter_ini, npm, "XDG_CONFIG_HOME", ".config" },
	{ ".config/pnpm/auth.ini", filter_ini, npm, "XDG_CONFIG_HOME",
	    ".config" },
	{ ".config/pnpm/config.yaml", filter_yaml, pnpm, "XDG_CONFIG_HOME",
	    ".config" },
	{ ".yarnrc", filter_ini, npm },
	{ ".yarnrc.yml", filter_yaml, yarn },
	{ ".pip/pip.conf", filter_pip, pip },
	{ ".config/pip/pip.conf", filter_pip, pip, "XDG_CONFIG_HOME",
	    ".config" },
	{ ".config/uv/uv.toml", filter_toml, uv, "XDG_CONFIG_HOME", ".config" },
	{ ".cargo/config.toml", filter_toml, cargo, "CARGO_HOME", ".cargo" },
	{ ".cargo/config", filter_toml, cargo, "CARGO_HOME", ".cargo" },
	{ ".config/go/env", filter_ini, variables, "XDG_CONFIG_HOME",
	    ".config" },
	{ ".m2/settings.xml", filter_xml, maven },
	/* git/session copies git's settings. These are for its authorities. */
	{ ".gitconfig", filter_ini, nothing },
	{ ".config/git/config", filter_ini, nothing, "XDG_CONFIG_HOME",
	    ".config" },
#if !HAS_NAMESPACES
	{ "Library/Preferences/pnpm/rc", filter_ini, npm },
	{ "Library/Application Support/pip/pip.conf", filter_pip, pip },
	{ "Library/Application Support/go/env", filter_ini, variables },
#endif
};

/* What your settings say, beyond what is copied. */
struct findings {
	struct strings authorities;
	char *pnpm_store;
	struct strings pnpm_rc; /* its copy, which is to name the store too */
};

static void
pass_variables(struct request *request)
{
	for (char **variable = environ; *variable != NULL; variable++) {
		AUTO_FREE char *name = variable_name(*variable);

		/* With --pass-env, it is there already, and whole. */
		if (!words_match(variables, name) || env(name) == NULL ||
		    request_getenv(request, name) != NULL)
			continue;

		AUTO_FREE char *value = without_tokens(env(name));

		request_setenv(request, name, value);
	}
}

/*
 * A link puts the copy in place for this session only, so none outlives a file
 * that you remove. Returns false if there is nothing to copy.
 */
static bool
give_copy(struct plan *plan, const char *name, const struct strings *pieces)
{
	struct steps *links = &plan->request.links;
	AUTO_FREE char *link = path_join(plan->home, name);
	AUTO_FREE char *copy = path_join(COPIES, name);
	AUTO_FREE char *target = plan_home_path(plan, copy);
	AUTO_FREE char *text = strings_join(pieces, "");

	if (pieces->count == 0)
		return false;
	for (size_t i = 0; i < links->count; i++)
		if (paths_overlap(link, links->items[i].path))
			return true;
	plan_home_file(plan, copy, text);
	steps_add(links, 0, link, target);
	return true;
}

/* `trusted' says whether the file lies where no session can write. */
static char *
read_settings(const struct plan *plan, const char *path, bool *trusted)
{
	AUTO_TRAIL struct trail trail = { 0 };

	if (access(path, F_OK) == -1 || !trail_follow(&trail, plan, path) ||
	    trail.strayed)
		return NULL;

	char *text = read_beneath(AT_FDCWD, trail.real, SETTINGS_MAX, NULL);

	/* /dev/null is the usual way to have no settings. */
	if (text == NULL && errno != EINVAL)
		warning_errno("the session goes without %s", path);
	*trusted = project_holding(plan, trail.real) == NULL;
	return text;
}

static void
copy_settings(struct plan *plan, const struct source *source, const char *path,
    struct findings *found)
{
	struct filter filter = { .wanted = source->wanted };
	bool trusted = false;
	AUTO_FREE char *text = read_settings(plan, path, &trusted);

	if (text == NULL)
		return;
	source->filter(&filter, skip_bom(text));
	if (equal(source->name, PNPM_RC))
		strings_add_all(&found->pnpm_rc, strings_words(&filter.copy));
	else if (!give_copy(plan, source->name, &filter.copy) &&
	    source->wanted == gradle && strstr(text, "repositories") != NULL &&
	    !plan_holds(plan, path))
		warning(
		    "left out %s, which does more than name repositories; if it holds no secret, use --ro-allow with it",
		    path);
	if (trusted)
		strings_add_all(
		    &found->authorities, strings_words(&filter.authorities));
	if (trusted && filter.store != NULL) {
		free_pointer(&found->pnpm_store);
		found->pnpm_store = xstrdup(filter.store);
	}
	strings_free(&filter.copy);
	strings_free(&filter.authorities);
	free_pointer(&filter.store);
}

static char *
your_path(const char *name, const char *variable, const char *front)
{
	return variable != NULL && env(variable) != NULL
	    ? path_join(env(variable), path_within(name, front))
	    : path_join(you()->home, name);
}

static void
copy_gradle_scripts(struct plan *plan, struct findings *found)
{
	AUTO_FREE char *folder =
	    your_path(".gradle", "GRADLE_USER_HOME", ".gradle");
	AUTO_STRINGS struct strings paths = { 0 };

	for (const char *const *pattern = WORDS("init.gradle",
		 "init.gradle.kts", "init.d/*.gradle", "init.d/*.gradle.kts");
	     *pattern != NULL; pattern++)
		find_below(&paths, folder, *pattern);
	for (size_t i = 0; i < paths.count; i++) {
		const char *path = paths.items[i];
		AUTO_FREE char *name = format(".gradle/%s%s",
		    words_match(WORDS("*/init.d/*"), path) ? "init.d/" : "",
		    path_name(path));

		copy_settings(plan,
		    &(struct source){ name, filter_gradle, gradle }, path,
		    found);
	}
}

/* These variables name a file that is read besides, or instead of, the rest. */
static void
copy_named(struct plan *plan, const char *variable, const struct source *source,
    struct findings *found)
{
	const size_t before = plan->request.links.count;
	AUTO_FREE char *copy = plan_home_path(plan, source->name);

	if (env(variable) == NULL ||
	    request_getenv(&plan->request, variable) != NULL)
		return;
	copy_settings(plan, source, env(variable), found);
	if (plan->request.links.count > before)
		request_setenv(&plan->request, variable, copy);
}

void
plan_clients(struct plan *plan)
{
	struct findings found = { 0 };

	pass_variables(&plan->request);
	for (const struct source *s = sources; s < sources + COUNT(sources);
	     s++) {
		AUTO_FREE char *path =
		    your_path(s->name, s->variable, s->front);

		copy_settings(plan, s, path, &found);
	}
	copy_named(plan, "PIP_CONFIG_FILE",
	    &(struct source){ ".pip.conf", filter_pip, pip }, &found);
	copy_named(plan, "UV_CONFIG_FILE",
	    &(struct source){ ".uv.toml", filter_toml, uv }, &found);
	copy_gradle_scripts(plan, &found);
	plan_pnpm_store(plan, found.pnpm_store, &found.pnpm_rc);
	give_copy(plan, PNPM_RC, &found.pnpm_rc);
	plan_authorities(plan, &found.authorities);
	plan_identity(plan);
	plan_java(plan);
	strings_free(&found.authorities);
	strings_free(&found.pnpm_rc);
	free_pointer(&found.pnpm_store);
}
