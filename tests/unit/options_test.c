#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "policy/options.h"
#include "tests/unit/unit.h"

#define AUTO_OPTIONS __attribute__((cleanup(options_free)))

static char *
from_text(struct options *options, const char *text)
{
	return options_from_text(options, "config", text, strlen(text));
}

static char *
left_for_claude(const char *const *words)
{
	AUTO_OPTIONS struct options options = { 0 };

	assert_null(options_from_words(&options, words));
	return strings_join(&options.arguments, "|");
}

TEST(the_first_unknown_word_and_the_rest_are_claudes)
{
	assert_made(left_for_claude(WORDS("--strict")), "");
	assert_made(left_for_claude(WORDS("--strict", "-p", "--strict")),
	    "-p|--strict");
	assert_made(left_for_claude(WORDS("--stric", "x")), "--stric|x");
	assert_made(left_for_claude(WORDS("--", "--help", "--")), "--help|--");
	assert_made(left_for_claude(WORDS("--allowedTools", "Read")),
	    "--allowedTools|Read");
	assert_made(left_for_claude(WORDS("--allow", "a", "", "b")), "|b");
}

TEST(values_follow_or_are_joined)
{
	AUTO_OPTIONS struct options options = { 0 };

	assert_null(options_from_words(&options,
	    WORDS("--allow", "a b", "--allow=c=d", "--max-processes=50",
		"--max-processes", "60", "--bash", "ls", "--strict")));
	assert_made(strings_join(&options.allow, "|"), "a b|c=d");
	assert_int_equal(options.max_processes, 60);
	assert_string_equal(options.bash_command, "ls");
	assert_true(options.strict);
	assert_made(options_from_words(&options, WORDS("--allow")),
	    "--allow needs a PATH");
	assert_made(options_from_words(&options, WORDS("--strict=no")),
	    "--strict takes no value");
}

/* 0 if it is refused. */
static uint64_t
size_of(const char *text)
{
	AUTO_OPTIONS struct options options = { 0 };
	AUTO_FREE char *error =
	    options_from_words(&options, WORDS("--max-memory", text));

	return error == NULL ? options.max_memory : 0;
}

TEST(a_size_has_a_unit)
{
	for (const char *const *text =
		 WORDS("4G", "4g", "4 GB", "4GiB", "4096M");
	     *text != NULL; text++)
		assert_int_equal(size_of(*text), UINT64_C(4) << 30);
	for (const char *const *text = WORDS(
		 "4", "G", "0G", "-1G", "1.5G", "4X", "4Gx", "99999999999T");
	     *text != NULL; text++)
		assert_int_equal(size_of(*text), 0);
}

TEST(a_file_is_read_as_people_write_it)
{
	AUTO_OPTIONS struct options options = { 0 };

	assert_null(from_text(&options,
	    "\xef\xbb\xbf# mine\r\n--Strict\r\n\tallow = \"~/a b\" # note\r\n"
	    "ro-allow $HOME/c\nmax-open-files=99"));
	assert_true(options.strict);
	assert_string_equal(path_in_home(options.allow.items[0]), "a b");
	assert_string_equal(path_in_home(options.ro_allow.items[0]), "c");
	assert_int_equal(options.max_open_files, 99);
}

TEST(a_mistake_in_a_file_is_named_with_its_line)
{
	AUTO_OPTIONS struct options options = { 0 };

	assert_made(
	    from_text(&options, "\nstrikt"), "config:2: unknown option strikt");
	assert_made(from_text(&options, "no-confine false"),
	    "config:1: no-confine takes no value");
	assert_false(options.no_confine);
	assert_made(from_text(&options, "bash id"),
	    "config:1: bash belongs on the command line");
	assert_made(from_text(&options, "allow ../x"),
	    "config:1: allow needs a path that starts with / or ~/, not ../x");
	assert_made(from_text(&options, "max-processes 1,000"),
	    "config:1: max-processes needs a whole number above 0, in digits only, not 1,000");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
		    the_first_unknown_word_and_the_rest_are_claudes),
		cmocka_unit_test(values_follow_or_are_joined),
		cmocka_unit_test(a_size_has_a_unit),
		cmocka_unit_test(a_file_is_read_as_people_write_it),
		cmocka_unit_test(a_mistake_in_a_file_is_named_with_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
