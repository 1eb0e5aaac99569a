#include <jansson.h>
#include <string.h>

#include "base/path.h"
#include "base/user.h"
#include "policy/clouds.h"
#include "runner/plan/network/aws.h"
#include "runner/plan/network/files.h"

#define SSO_CACHE ".aws/sso/cache"

struct profile {
	struct strings config, credentials; /* the lines of its sections */
};

static void
read_lines(const struct plan *plan, struct strings *lines, const char *variable,
    const char *usual)
{
	AUTO_FREE char *path = env(variable) != NULL
	    ? xstrdup(env(variable))
	    : path_join(you()->home, usual);
	AUTO_FREE char *text = read_if_there(plan, path);

	strings_split(lines, text, "\r\n");
}

/* Whether the line opens [KIND NAME], or [NAME] if `kind' is NULL. */
static bool
opens(const char *line, const char *kind, const char *name)
{
	AUTO_FREE char *inside = xstrndup(line, strcspn(line, "]"));
	AUTO_STRINGS struct strings words = { 0 };

	strings_split(&words, inside, "[ \t\"'");
	if (kind == NULL)
		return words.count == 1 && equal(words.items[0], name);
	return words.count == 2 && equal(words.items[0], kind) &&
	    equal(words.items[1], name);
}

static void
copy_section(struct strings *to, const struct strings *from, const char *kind,
    const char *name)
{
	bool inside = false;

	for (size_t i = 0; i < from->count; i++) {
		const char *line = from->items[i];
		const char first = line[strspn(line, " \t")];

		if (first == '[')
			inside = opens(line, kind, name);
		/* Comments may hold another profile's keys. */
		if (inside && first != '#' && first != ';')
			strings_add(to, line);
	}
}

static void
values_of(const struct strings *lines, const char *key, struct strings *values)
{
	for (size_t i = 0; i < lines->count; i++) {
		AUTO_STRINGS struct strings words = { 0 };

		strings_split(&words, lines->items[i], "= \t");
		if (words.count >= 2 && equal(words.items[0], key))
			strings_add_once(values, words.items[1]);
	}
}

static void
load(const struct plan *plan, struct profile *profile)
{
	AUTO_STRINGS struct strings config = { 0 }, credentials = { 0 },
				    names = { 0 }, sessions = { 0 };
	const char *selected = env("AWS_PROFILE");

	read_lines(plan, &config, "AWS_CONFIG_FILE", ".aws/config");
	read_lines(plan, &credentials, "AWS_SHARED_CREDENTIALS_FILE",
	    ".aws/credentials");
	strings_add(&names, selected != NULL ? selected : "default");
	for (size_t i = 0; i < names.count; i++) {
		copy_section(&profile->config, &config, NULL, names.items[i]);
		copy_section(
		    &profile->config, &config, "profile", names.items[i]);
		copy_section(
		    &profile->credentials, &credentials, NULL, names.items[i]);
		values_of(&profile->config, "source_profile", &names);
		values_of(&profile->credentials, "source_profile", &names);
	}
	values_of(&profile->config, "sso_session", &sessions);
	for (size_t i = 0; i < sessions.count; i++)
		copy_section(&profile->config, &config, "sso-session",
		    sessions.items[i]);
}

static void
profile_free(struct profile *profile)
{
	strings_free(&profile->config);
	strings_free(&profile->credentials);
}

void
aws_regions(
    const struct plan *plan, struct strings *regions, struct strings *logins)
{
	__attribute__((cleanup(profile_free))) struct profile profile = { 0 };
	const char *small = env("ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION");

	load(plan, &profile);
	if (env("AWS_REGION") != NULL)
		strings_add(regions, env("AWS_REGION"));
	else if (env("AWS_DEFAULT_REGION") != NULL)
		strings_add(regions, env("AWS_DEFAULT_REGION"));
	else
		values_of(&profile.config, "region", regions);
	if (regions->count == 0)
		strings_add(regions, "us-east-1");
	if (small != NULL)
		strings_add_once(regions, small);
	values_of(&profile.config, "sso_region", logins);
}

static void
give_sign_on(struct plan *plan, const char *file, const struct strings *portals)
{
	AUTO_FREE char *text = read_if_there(plan, file);
	AUTO_FREE char *name = path_join(SSO_CACHE, path_name(file));
	json_auto_t *token = text != NULL ? json_loads(text, 0, NULL) : NULL;
	const char *portal =
	    json_string_value(json_object_get(token, "startUrl"));

	if (portal != NULL && strings_has(portals, portal))
		give_home_file(plan, name, text);
}

static void
give_sign_ons(struct plan *plan, const struct profile *profile)
{
	AUTO_STRINGS struct strings portals = { 0 }, files = { 0 };
	AUTO_FREE char *cache = path_join(you()->home, SSO_CACHE);

	values_of(&profile->config, "sso_start_url", &portals);
	if (portals.count > 0)
		files_in(cache, &files);
	for (size_t i = 0; i < files.count; i++)
		give_sign_on(plan, files.items[i], &portals);
}

static void
give_lines(struct plan *plan, const char *variable, const char *name,
    struct strings *lines)
{
	if (lines->count == 0)
		return;
	strings_add(lines, "");

	AUTO_FREE char *text = strings_join(lines, "\n");

	give_file(plan, variable, name, text);
}

/* The SDKs prefer these variables to the files, which are then not needed. */
static bool
needs_files(void)
{
	if (env("AWS_ACCESS_KEY_ID") != NULL && env("AWS_PROFILE") == NULL)
		return false;
	return (uses_cloud(BEDROCK) &&
		   env("AWS_BEARER_TOKEN_BEDROCK") == NULL) ||
	    (uses_cloud(ANTHROPIC_ON_AWS) &&
		env("ANTHROPIC_AWS_API_KEY") == NULL);
}

void
aws_credentials(struct plan *plan)
{
	__attribute__((cleanup(profile_free))) struct profile profile = { 0 };

	if (!needs_files())
		return;
	load(plan, &profile);
	give_sign_ons(plan, &profile);
	give_lines(plan, "AWS_CONFIG_FILE", "aws-config", &profile.config);
	give_lines(plan, "AWS_SHARED_CREDENTIALS_FILE", "aws-credentials",
	    &profile.credentials);
}
