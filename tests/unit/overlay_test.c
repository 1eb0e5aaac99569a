#include <stdlib.h>

#include "base/memory.h"
#include "base/overlay.h"
#include "tests/unit/unit.h"

static void
assert_json(json_t *actual, const char *text)
{
	json_auto_t *expected = json_loads(text, JSON_DECODE_ANY, NULL);

	assert_true(json_equal(actual, expected));
	json_decref(actual);
}

static void
assert_overlay(const char *saved, const char *before, const char *given,
    const char *expected)
{
	AUTO_FREE char *text = overlay(saved, before, given);

	assert_non_null(text);
	assert_json(json_loads(text, 0, NULL), expected);
}

TEST(given_wins_and_the_rest_stays)
{
	assert_overlay("{\"a\":1,\"m\":{\"x\":1}}", NULL,
	    "{\"a\":2,\"m\":{\"y\":2}}", "{\"a\":2,\"m\":{\"x\":1,\"y\":2}}");
}

TEST(only_what_was_given_is_taken_back)
{
	assert_overlay("{\"a\":1,\"m\":{\"x\":1,\"y\":{\"z\":2}}}",
	    "{\"a\":1,\"m\":{\"y\":{\"z\":2}}}", "{}", "{\"m\":{\"x\":1}}");
	assert_overlay("{\"a\":1}", "[", "{}", "{\"a\":1}");
}

TEST(only_objects_are_overlaid)
{
	static const char half[] = "{\"a\":\"\\ud83d\"}";
	AUTO_FREE char *kept = overlay(half, NULL, "{}");

	assert_null(overlay("[]", NULL, "{}"));
	assert_null(overlay("{", NULL, "{}"));
	assert_string_equal(kept, half);
}

TEST(members_are_found_at_the_top_only)
{
	static const char text[] =
	    " {\"x\":{\"k\":1},\"y\":\"k\",\"z\":\"\\\"k\\\":{\\\\\","
	    "\"l\":[{\"k\":2},\"k\"],\"k\" : {\"a\":3},\"b\":4}";

	assert_json(member_value(member_text(text, "k")), "{\"a\":3}");
	assert_json(
	    member_value(member_text(member_text(text, "k"), "a")), "3");
	assert_null(member_text(member_text(text, "k"), "b"));
	assert_null(member_text(member_text(text, "none"), "a"));
}

TEST(a_cut_text_is_not_overrun)
{
	static const char text[] = "{\"a\":{\"b\":\"c\\\"d\\\\\"},\"k\":1}";

	for (size_t length = 0; length < sizeof(text) - 3; length++) {
		AUTO_FREE char *cut = xstrndup(text, length);

		assert_null(member_value(member_text(cut, "k")));
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(given_wins_and_the_rest_stays),
		cmocka_unit_test(only_what_was_given_is_taken_back),
		cmocka_unit_test(only_objects_are_overlaid),
		cmocka_unit_test(members_are_found_at_the_top_only),
		cmocka_unit_test(a_cut_text_is_not_overrun),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
