/* What is judged by its content: git's config, and private keys. */
#include <stdlib.h>

#include "access/git_config.h"
#include "access/private_key.h"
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
	assert_true(is_private_key("-----BEGIN PRIVATE KEY-----\n"));
	assert_true(
	    is_private_key("cert\r\n-----BEGIN EC PRIVATE KEY-----\r\n"));
	assert_true(is_private_key("# made\nAGE-SECRET-KEY-1X"));
	assert_true(is_private_key(
	    "{\"private_key\": \"-----BEGIN PRIVATE KEY-----\\n\"}"));
	assert_false(is_private_key("-----BEGIN PUBLIC KEY-----\n"));
	assert_false(
	    is_private_key("if (s == \"-----BEGIN PRIVATE KEY-----\")"));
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
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
