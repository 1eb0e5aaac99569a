#include "runner/errand/settings.h"
#include "git/config.h"
#include "runner/errand/errand.h"

void
settings_export(const char *key, const char *value)
{
	static unsigned count;
	AUTO_FREE char *key_name = format("GIT_CONFIG_KEY_%u", count);
	AUTO_FREE char *value_name = format("GIT_CONFIG_VALUE_%u", count);
	AUTO_FREE char *total = format("%u", ++count);

	set_variable(key_name, key);
	set_variable(value_name, value);
	set_variable("GIT_CONFIG_COUNT", total);
}

struct strings
settings_load(void)
{
	if (env(GIVEN_REPOSITORY) == NULL)
		refuse("the project had no repository when the session began");

	const struct strings pairs = git_config_pairs(env(GIVEN_CONFIG));

	set_variable("GIT_CONFIG_GLOBAL", "/dev/null");
	set_variable("GIT_TERMINAL_PROMPT", "0");
	set_variable("GIT_ALLOW_PROTOCOL", "ssh:https:http");
	for (size_t i = 0; i < pairs.count; i += 2)
		if (!words_match(WORDS("remote.*", "extensions.*",
				     "url.*.pushinsteadof"),
			pairs.items[i]))
			settings_export(pairs.items[i], pairs.items[i + 1]);
	return pairs;
}
