#include <stdlib.h>

#include "base/text.h"
#include "runner/plan/variables.h"
#include "tests/unit/unit.h"

TEST(only_listed_names_pass)
{
	for (const char *const *name = WORDS("PATH", "LC_TIME", "TERM",
		 "ANTHROPIC_API_KEY", "SSL_CERT_FILE");
	     *name != NULL; name++)
		assert_true(variable_is_allowed(*name));
	for (const char *const *name =
		 WORDS("", "GITHUB_TOKEN", "LD_PRELOAD", "BASH_ENV", "DISPLAY",
		     "TMUX", "PATH2", "XPATH", "path", "CLAUDE_CODE_TMPDIR");
	     *name != NULL; name++)
		assert_false(variable_is_allowed(*name));
}

static bool
passes_with(const char *choice, const char *value, const char *name)
{
	assert_int_equal(setenv(choice, value, 1), 0);

	const bool allowed = variable_is_allowed(name);

	assert_int_equal(unsetenv(choice), 0);
	return allowed;
}

TEST(a_clouds_keys_pass_only_if_claude_uses_that_cloud)
{
	const char *bedrock = "CLAUDE_CODE_USE_BEDROCK";
	const char *key = "AWS_SECRET_ACCESS_KEY";

	for (const char *const *off = WORDS("", "0", "False", "no", "off");
	     *off != NULL; off++)
		assert_false(passes_with(bedrock, *off, key));
	assert_true(passes_with(bedrock, "True", key));
	assert_true(passes_with("CLAUDE_CODE_USE_MANTLE", "1", key));
	assert_false(passes_with(bedrock, "1", "GOOGLE_CLOUD_PROJECT"));
	assert_true(variable_is_listed(key));
}

TEST(keys_that_claude_does_not_use_stay_out)
{
	for (const char *const *name =
		 WORDS("ANTHROPIC_ADMIN_KEY", "ANTHROPIC_API_KEY_WORK",
		     "ANTHROPIC_AUTH_TOKEN_OLD", "MCP_GITHUB_TOKEN");
	     *name != NULL; name++)
		assert_false(variable_is_allowed(*name));
	for (const char *const *name = WORDS("ANTHROPIC_AUTH_TOKEN",
		 "ANTHROPIC_MODEL", "ANTHROPIC_FOUNDRY_API_KEY", "MCP_TIMEOUT",
		 "MAX_MCP_OUTPUT_TOKENS");
	     *name != NULL; name++)
		assert_true(variable_is_allowed(*name));
}

TEST(agents_never_pass)
{
	for (const char *const *name = WORDS("SSH_AUTH_SOCK", "SSH_AGENT_PID",
		 "GPG_AGENT_INFO", "GNUPGHOME", "DBUS_SESSION_BUS_ADDRESS");
	     *name != NULL; name++) {
		assert_true(variable_is_agent(*name));
		assert_false(variable_is_listed(*name));
	}
	assert_false(variable_is_agent("PATH"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_listed_names_pass),
		cmocka_unit_test(
		    a_clouds_keys_pass_only_if_claude_uses_that_cloud),
		cmocka_unit_test(keys_that_claude_does_not_use_stay_out),
		cmocka_unit_test(agents_never_pass),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
