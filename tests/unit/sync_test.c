#include <stdlib.h>

#include "sync/ignore_block.h"
#include "sync/settings_edit.h"
#include "sync/settings_text.h"
#include "tests/unit/policy.h"

static char *
spelled(const char *project, const char *const *lists)
{
	struct policy *policy = policy_of(project, lists);
	struct spelling rules = { 0 };

	spell_policy(&rules, policy, "/home/u", project, false);
	strings_add_all(&rules.deny, strings_words(&rules.deny_read));

	char *text = strings_join(&rules.deny, " ");

	spelling_free(&rules);
	policy_free(policy);
	return text;
}

TEST(rules_are_spelled_as_claude_reads_them)
{
	assert_made(spelled(NULL, WORDS("/srv/t/key\n~/x/")),
	    "Read(//srv/t/key) Read(//home/u/x/**) /srv/t/key /home/u/x");
	assert_made(spelled(NULL, WORDS("bash: npm *\na\nb/\n./c\nguard: d")),
	    "Read(**/a) Read(**/b/) Read(./c) Bash(npm *)");
	assert_made(spelled("/p[1]", WORDS("./c")), "Read(//p?1?/c) /p?1?/c");
	assert_made(spelled(NULL, WORDS("*.pem\n!**/lib/**")),
	    "Read(*.pem) Read(!**/lib/**/*)");
}

TEST(what_claude_would_misread_only_gets_stricter)
{
	assert_made(spelled(NULL, WORDS("k\\[1\\]\n[!a]b\n[a-c]\n\\$x")),
	    "Read(**/k?1?) Read(**/?b) Read(**/[a-c]) Read(**/$x)");
	assert_made(spelled(NULL, WORDS("*.a\n![!x].a\n!./y.a\n!~/z.a")),
	    "Read(**/*.a)");
}

TEST(an_exception_never_reaches_another_list)
{
	assert_made(spelled(NULL, WORDS("*.a", "*.b\n!x.a\n!x.b\n!**/t/**")),
	    "Read(**/*.a) Read(**/*.b) Read(!**/x.b)");
	assert_made(spelled(NULL, WORDS("*.a\n!x.a", "*.a")),
	    "Read(!**/x.a) Read(**/*.a)");
	assert_made(spelled(NULL, WORDS("*.a\n!x.a", "x*\n!x.a")),
	    "Read(**/*.a) Read(**/x*) Read(!**/x.a)");
}

TEST(numbers_keep_their_spelling)
{
	const char *text = "{\n  \"z\": [\n    1.10,\n    -0,\n    1E+2,\n"
			   "    9007199254740993,\n    123456789012345678901\n"
			   "  ],\n  \"1\": \"2 \\\"3\\\\u0000\"\n}\n";
	char *error;
	json_auto_t *settings =
	    settings_parse_exact("f", text, strlen(text), &error);

	assert_made(settings_text(settings), text);
}

TEST(undoing_leaves_what_is_the_users)
{
	const char *text = "{\"permissions\":{\"deny\":[\"mine\",\"both\"]},"
			   "\"sandbox\":{\"enabled\":false}}";
	json_auto_t *settings = json_loads(text, 0, NULL);
	json_auto_t *record = json_object();
	struct spelling rules = { 0 };

	strings_add_all(&rules.deny, WORDS("both", "ours"));
	edit_add_rules(settings, record, &rules);
	edit_sandbox(settings, record, true);
	spelling_free(&rules);
	assert_made(json_dumps(settings, JSON_COMPACT),
	    "{\"permissions\":{\"deny\":[\"ours\",\"mine\",\"both\"]},"
	    "\"sandbox\":{\"enabled\":true,\"filesystem\":{\"denyRead\":[]}}}");
	edit_undo(settings, record);
	assert_made(json_dumps(settings, JSON_COMPACT), text);
}

TEST(a_block_does_not_cancel_the_lines_above_it)
{
	struct policy *policy = policy_of("/p", WORDS("*.?\n!x.a\n!x.b"));
	unsigned line;
	AUTO_FREE char *text =
	    ignore_block_update("*.a\n# >>> claude-safe managed block >>>\n"
				"# <<< claude-safe managed block <<<\nlast",
		policy, true, &line);

	assert_non_null(after(text, "*.a\n# >>>"));
	assert_true(ends_with(
	    text, "\n*.?\n!x.b\n# <<< claude-safe managed block <<<\nlast"));
	policy_free(policy);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_are_spelled_as_claude_reads_them),
		cmocka_unit_test(what_claude_would_misread_only_gets_stricter),
		cmocka_unit_test(an_exception_never_reaches_another_list),
		cmocka_unit_test(numbers_keep_their_spelling),
		cmocka_unit_test(undoing_leaves_what_is_the_users),
		cmocka_unit_test(a_block_does_not_cancel_the_lines_above_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
