#include "base/text.h"
#include "runner/environment.h"
#include "tests/unit/unit.h"

static bool
no_provider(const char *name)
{
	(void)name;
	return false;
}

static bool
bedrock(const char *name)
{
	return equal(name, "CLAUDE_CODE_USE_BEDROCK");
}

TEST(only_listed_names_pass)
{
	for (const char *const *name = WORDS("PATH", "LC_TIME", "TERM",
		 "ANTHROPIC_API_KEY", "SSL_CERT_FILE");
	     *name != NULL; name++)
		assert_true(variable_is_allowed(*name, no_provider));
	for (const char *const *name =
		 WORDS("", "GITHUB_TOKEN", "LD_PRELOAD", "BASH_ENV", "DISPLAY",
		     "TMUX", "PATH2", "XPATH", "path", "CLAUDE_CODE_TMPDIR");
	     *name != NULL; name++)
		assert_false(variable_is_allowed(*name, no_provider));
}

TEST(a_clouds_keys_pass_only_if_claude_uses_that_cloud)
{
	assert_false(variable_is_allowed("AWS_SECRET_ACCESS_KEY", no_provider));
	assert_true(variable_is_allowed("AWS_SECRET_ACCESS_KEY", bedrock));
	assert_false(variable_is_allowed("GOOGLE_CLOUD_PROJECT", bedrock));
}

TEST(keys_that_claude_does_not_use_stay_out)
{
	for (const char *const *name =
		 WORDS("ANTHROPIC_ADMIN_KEY", "ANTHROPIC_API_KEY_WORK",
		     "ANTHROPIC_AUTH_TOKEN_OLD", "MCP_GITHUB_TOKEN");
	     *name != NULL; name++)
		assert_false(variable_is_allowed(*name, no_provider));
	for (const char *const *name = WORDS("ANTHROPIC_AUTH_TOKEN",
		 "ANTHROPIC_MODEL", "ANTHROPIC_FOUNDRY_API_KEY", "MCP_TIMEOUT",
		 "MAX_MCP_OUTPUT_TOKENS");
	     *name != NULL; name++)
		assert_true(variable_is_allowed(*name, no_provider));
}

TEST(agents_never_pass)
{
	for (const char *const *name = WORDS("SSH_AUTH_SOCK", "SSH_AGENT_PID",
		 "GPG_AGENT_INFO", "GNUPGHOME", "DBUS_SESSION_BUS_ADDRESS");
	     *name != NULL; name++) {
		assert_true(variable_is_agent(*name));
		assert_false(variable_is_allowed(*name, bedrock));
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
