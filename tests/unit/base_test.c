#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "tests/unit/unit.h"

TEST(escape_leaves_text_and_hides_controls)
{
	assert_made(escape("caf\xc3\xa9 a\\b"), "caf\xc3\xa9 a\\b");
	assert_made(escape("a\n\033[2J"), "a\\x0a\\x1b[2J");
	assert_made(
	    escape("\xc2\x9b\xff\xc0\xaf"), "\\xc2\\x9b\\xff\\xc0\\xaf");
}

TEST(any_bytes_survive_json)
{
	const char *bytes = "\\x41 \xff\n\xe2\x82";
	json_auto_t *value = json_bytes(bytes);

	assert_made(json_bytes_value(value), bytes);
	assert_null(json_bytes_value(json_null()));
}

TEST(a_shell_reads_a_quoted_word_back)
{
	const char *word = "it's $HOME `id` \"*\"\n";
	AUTO_FREE char *quoted = shell_quote(word);
	AUTO_FREE char *script = format("printf %%s %s", quoted);
	AUTO_FREE char *output = NULL;

	assert_int_equal(
	    capture(WORDS("sh", "-c", script), NULL, &output, NULL), 0);
	assert_string_equal(output, word);
	assert_made(shell_quote(""), "''");
}

TEST(within_respects_components)
{
	assert_string_equal(path_within("/a/b/c", "/a"), "b/c");
	assert_string_equal(path_within("/a", "/a"), "");
	assert_string_equal(path_within("/a", "/"), "a");
	assert_null(path_within("/ab", "/a"));
	assert_made(path_parent("/a"), "/");
	assert_made(path_parent("a"), "");
	assert_made(path_join("/", "a"), "/a");
}

TEST(home_has_three_spellings)
{
	assert_string_equal(path_in_home("~/a"), "a");
	assert_string_equal(path_in_home("$HOME//a/b"), "a/b");
	assert_string_equal(path_in_home("${HOME}"), "");
	assert_null(path_in_home("~bob/a"));
	assert_null(path_in_home("$HOMER/a"));
}

TEST(numbers_are_digits_only)
{
	uint64_t number;

	assert_true(parse_number("10", 10, &number));
	assert_int_equal(number, 10);
	assert_false(parse_number("11", 10, &number));
	assert_false(parse_number("-1", UINT64_MAX, &number));
	assert_false(parse_number("", 10, &number));
	assert_false(parse_number("1 ", 10, &number));
}

TEST(beneath_follows_no_link)
{
	char top[] = "/tmp/base_test.XXXXXX";

	assert_non_null(mkdtemp(top));

	AUTO_CLOSE int dir = open(top, O_RDONLY);
	AUTO_CLOSE int inner = make_beneath(dir, "a/b", 0700);

	assert_int_equal(replace_file(inner, "f", "text", 4, 0600), 0);
	assert_int_equal(symlinkat("a", dir, "link"), 0);
	assert_made(read_beneath(dir, "a/b/f", 4, NULL), "text");
	assert_null(read_beneath(dir, "link/b/f", 4, NULL));
	assert_null(read_beneath(dir, "a/../a/b/f", 4, NULL));
	assert_null(read_beneath(dir, "a/b/f", 3, NULL));
	assert_int_equal(errno, EFBIG);
	assert_int_equal(run(WORDS("rm", "-r", top), NULL), 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(escape_leaves_text_and_hides_controls),
		cmocka_unit_test(any_bytes_survive_json),
		cmocka_unit_test(a_shell_reads_a_quoted_word_back),
		cmocka_unit_test(within_respects_components),
		cmocka_unit_test(home_has_three_spellings),
		cmocka_unit_test(numbers_are_digits_only),
		cmocka_unit_test(beneath_follows_no_link),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
