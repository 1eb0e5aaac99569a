/* What is judged by its content: git's config, and private keys. */
#include <stdlib.h>

#include "access/judge/package_settings.h"
#include "access/judge/private_key.h"
#include "git/config.h"
#include "tests/unit/unit.h"

static char *
parsed(const char *text)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	if (!git_config_parse(text, &pairs))
		strings_add(&pairs, "(rejected)");
	return strings_join(&pairs, "|");
}

TEST(config_is_read_as_git_reads_it)
{
	assert_made(
	    parsed("\xef\xbb\xbf[Core]\r\n\tBare\r\n"), "core.bare|true");
	assert_made(parsed("[core] pager = a  b ; c\n"), "core.pager|a  b");
	assert_made(parsed("[a \"B\\\"]\"]x=\" #\"\\\n\\n"), "a.B\"].x| #\n");
	assert_made(parsed("# x\\\n[a.B]\nc="), "a.b.c|");
	assert_made(parsed("[user]\nname = a # \\\npager = b"),
	    "user.name|a|user.pager|b");
}

TEST(config_that_git_rejects_is_rejected)
{
	assert_made(parsed("x = 1"), "(rejected)");
	assert_made(parsed("[a\nx = 1"), "(rejected)");
	assert_made(parsed("[a]\nx = \"1\n"), "(rejected)");
	assert_made(parsed("[a]\nx = \\q"), "(rejected)");
	assert_made(parsed("[a \"b\\"), "(rejected)");
}

TEST(a_written_value_stays_one_value)
{
	AUTO_STRINGS struct strings pairs = { 0 };

	strings_add_all(
	    &pairs, WORDS("remote.a.\"]b.url", "x\"\n[core]\npager = \\"));

	AUTO_FREE char *text = git_config_text(&pairs);

	assert_made(parsed(text), "remote.a.\"]b.url|x\"\n[core]\npager = \\");
}

TEST(only_known_settings_are_harmless)
{
	assert_true(
	    git_config_harmless("remote.origin.url", "ssh://example.test/x"));
	assert_false(git_config_harmless("remote.origin.url", "ext::sh"));
	assert_false(git_config_harmless("remote.origin.uploadpack", "sh"));
	assert_false(git_config_harmless("core.fsmonitor", "sh"));
	assert_false(git_config_harmless("include.path", "x"));
}

TEST(keys_are_known_by_their_first_line)
{
	static const struct {
		const char *text;
		enum key_place place;
	} cases[] = {
		{ "-----BEGIN PRIVATE KEY-----\n", KEY_FIRST },
		{ BOM "\r\n-----BEGIN ENCRYPTED PRIVATE KEY-----\r\n",
		    KEY_FIRST },
		{ "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\n", KEY_FIRST },
		{ "-----BEGIN PGP PRIVATE KEY BLOCK-----\n", KEY_FIRST },
		{ "-----BEGIN CERTIFICATE-----\n-----BEGIN RSA PRIVATE KEY-----\n",
		    KEY_FIRST },
		{ "# created: now\nAGE-SECRET-KEY-1X", KEY_FIRST },
		{ "{\"private_key\": \"-----BEGIN PRIVATE KEY-----\\n\"}",
		    KEY_FIRST },
		{ "notes\r\n-----BEGIN EC PRIVATE KEY-----\r\n", KEY_QUOTED },
		{ "-----BEGIN PUBLIC KEY-----\n", KEY_ABSENT },
		{ "if (s == \"-----BEGIN PRIVATE KEY-----\")", KEY_ABSENT },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		assert_int_equal(key_in_text(cases[i].text), cases[i].place);
}

TEST(lines_with_a_token_are_found_and_dropped)
{
	for (const char *const *line = WORDS("//r.test/:_authToken=abc",
		 "_auth = \"YTpi\"", "//r.test/:_password=YTpi\r",
		 "; _authToken=old", "\xef\xbb\xbf_AUTHTOKEN=x",
		 "registry=https://me:pw@r.test/",
		 "registry=https://r.test/a1b2c3d4e5f6a7b8c9/me/",
		 "    npmAuthToken: abc", "npmAuthIdent: 'me:pw'",
		 "\"//r.test/:_authToken\" \"abc\"",
		 "acme = { token = \"abc\", url = \"https://r.test\" }",
		 "index-url = https://abc@r.test/simple", "key=\"-----BEGIN\"");
	     *line != NULL; line++) {
		AUTO_FREE char *kept = harmless_lines(*line);

		assert_true(has_token(*line));
		assert_string_equal(kept, "");
	}
}

TEST(known_settings_are_kept_and_others_are_not)
{
	static const char known[] =
	    "registry=https://r.test/npm/\n"
	    "@acme:registry=https://r.test/\n"
	    "always-auth=true\n"
	    "public-hoist-pattern[]=*eslint*\n"
	    "[install]\n"
	    "npmScopes:\n"
	    "  acme:\n"
	    "    npmRegistryServer: \"https://r.test\"\n";
	static const char others[] = "//r.test/:_authToken=${NPM_TOKEN}\n"
				     "registry=https://me:${PW}@r.test/\n"
				     "registry=https://r.test/?t=hunter2\n"
				     "tag=next # hunter2\n"
				     "# a comment\n"
				     "sonar-login=hunter2\n"
				     "aHVudGVyMg==\n";
	AUTO_FREE char *text = format("%s%s", others, known);
	AUTO_FREE char *kept = harmless_lines(text);

	assert_false(has_token(text));
	assert_string_equal(kept, known);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(config_is_read_as_git_reads_it),
		cmocka_unit_test(config_that_git_rejects_is_rejected),
		cmocka_unit_test(a_written_value_stays_one_value),
		cmocka_unit_test(only_known_settings_are_harmless),
		cmocka_unit_test(keys_are_known_by_their_first_line),
		cmocka_unit_test(lines_with_a_token_are_found_and_dropped),
		cmocka_unit_test(known_settings_are_kept_and_others_are_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
