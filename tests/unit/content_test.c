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

#define BODY "MC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
#define PEM(kind, newline) "-----BEGIN " kind "-----" newline BODY newline

TEST(keys_are_known_by_their_heading_and_body)
{
	static const struct {
		const char *text;
		enum key_place place;
	} cases[] = {
		{ PEM("PRIVATE KEY", "\n"), KEY_FIRST },
		{ BOM "\r\n" PEM("ENCRYPTED PRIVATE KEY", "\r\n"), KEY_FIRST },
		{ "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\n" BODY,
		    KEY_FIRST },
		{ PEM("PGP PRIVATE KEY BLOCK", "\n\n"), KEY_FIRST },
		{ PEM("CERTIFICATE", "\n") PEM("RSA PRIVATE KEY", "\n"),
		    KEY_FIRST },
		{ "# created: now\nAGE-SECRET-KEY-1X", KEY_FIRST },
		{ "{\"private_key\": \"" PEM("PRIVATE KEY", "\\n") "\"}",
		    KEY_FIRST },
		{ "key: |\n  " PEM("EC PRIVATE KEY", "\n  "), KEY_QUOTED },
		{ "export K=\"" PEM("PRIVATE KEY", "\\n"), KEY_QUOTED },
		{ PEM("PUBLIC KEY", "\n"), KEY_ABSENT },
		{ "-----BEGIN PRIVATE KEY-----\n...\n", KEY_ABSENT },
		{ "if (s == \"-----BEGIN PRIVATE KEY-----\")", KEY_ABSENT },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		assert_int_equal(key_in_text(cases[i].text), cases[i].place);
}

/* `kept' is NULL if the line is kept as it is. */
static const struct {
	const char *line;
	bool secret;
	const char *kept;
} settings[] = {
	{ "//r.test/:_authToken=abc", true, "" },
	{ "_auth = \"YTpi\"", true, "" },
	{ "//r.test/:_password=YTpi\r", true, "" },
	{ "; _authToken=old", true, "" },
	{ BOM "_AUTHTOKEN=x", true, "" },
	{ "    npmAuthToken: abc", true, "" },
	{ "npmAuthIdent: 'me:pw'", true, "" },
	{ "\"//r.test/:_authToken\" \"abc\"", true, "" },
	{ "acme = { token = \"abc\", url = \"https://r.test\" }", true, "" },
	{ "key=\"-----BEGIN\"", true, "" },
	{ "proxy = me:pw@host:3128", true, "" },
	{ "registry=https://r.test/1aB2cD-3eF4gH5iJ6/me/", true, "" },
	{ "registry=https://r.test/auth/3f2a9c1e-7b4d-4e8a-9f21-c5d6e7a8b9c0/",
	    true, "" },
	{ "@a:registry=https://me:p$w@r.test/", true,
	    "@a:registry=https://r.test/\n" },
	{ "registry=https://me:p@ss@r.test/", true,
	    "registry=https://r.test/\n" },
	{ "url = https://me:pw@r.test http://localhost:80/", true,
	    "url = https://r.test http://localhost:80/\n" },
	{ "url = https://${U}:${P}@a.test https://me:pw@b.test", true,
	    "url = https://a.test https://b.test\n" },
	{ "find-links = https://r.test/a1b2c3d4e5f6g7h8/me/", true, "" },
	{ "url = \"https://abcdefghijklmnopqrst@r.test\"", true,
	    "url = \"https://r.test\"\n" },
	{ "registry=https://me:${PW}@r.test/", false,
	    "registry=https://r.test/\n" },
	{ "url = https://oauth2accesstoken@r.test", false,
	    "url = https://r.test\n" },
	{ "//r.test/:_authToken=${NPM_TOKEN}", false, "" },
	{ "//localhost:4873/:_authToken=fake", false, "" },
	{ "acme = { token = \"$npm_token\", url = \"https://r.test\" }", false,
	    "" },
	{ "spec: https://r.test/3f2a9c1e7b4d4e8a9f21c5d6/p.js", false, "" },
	{ "# Auth is in your ~/.npmrc", false, "" },
	{ "registry=https://r.test/?t=hunter2", false, "" },
	{ "tag=next # hunter2", false, "" },
	{ "sonar-login=hunter2", false, "" },
	{ "aHVudGVyMg==", false, "" },
	{ "extra-index-url = [", false, "" },
	{ "registry=https://r.test/npm-virtual-repo-2024/", false, NULL },
	{ "always-auth=true", false, NULL },
	{ "public-hoist-pattern[]=*eslint*", false, NULL },
	{ "[install]", false, NULL },
	{ "npmScopes:", false, NULL },
	{ "    npmRegistryServer: \"https://r.test\"", false, NULL },
};

TEST(tokens_are_found_and_only_known_settings_are_kept)
{
	for (size_t i = 0; i < COUNT(settings); i++) {
		AUTO_FREE char *whole = format("%s\n", settings[i].line);
		AUTO_FREE char *kept = harmless_lines(whole);

		if (has_token(whole) != settings[i].secret)
			fail_msg("%s", settings[i].line);
		assert_string_equal(
		    kept, settings[i].kept != NULL ? settings[i].kept : whole);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(config_is_read_as_git_reads_it),
		cmocka_unit_test(config_that_git_rejects_is_rejected),
		cmocka_unit_test(a_written_value_stays_one_value),
		cmocka_unit_test(only_known_settings_are_harmless),
		cmocka_unit_test(keys_are_known_by_their_heading_and_body),
		cmocka_unit_test(
		    tokens_are_found_and_only_known_settings_are_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
