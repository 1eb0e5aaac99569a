#include "access/guard/verdict.h"
#include "base/memory.h"
#include "tests/unit/unit.h"

#define FACTS 8

static struct evidence
evidence_of(unsigned bits)
{
	return (struct evidence){ .clean_start = bits & 1,
		.alone = bits & 2,
		.runners = bits & 4,
		.listed = bits & 8,
		.untouchable = bits & 16,
		.known = bits & 32,
		.fixed = bits & 64,
		.at_rest = bits & 128 };
}

TEST(each_everyday_case)
{
	static const struct {
		const char *story;
		struct evidence evidence;
		enum judgement wanted;
	} cases[] = {
		{ "yours at a launch", { .clean_start = true, .alone = true },
		    JUDGED_ACCEPTED },
		{ "your save in a session", { .untouchable = true },
		    JUDGED_ACCEPTED },
		{ "the session's new file", { .runners = true }, JUDGED_HELD },
		{ "a file that it renamed", { .at_rest = true }, JUDGED_HELD },
		{ "the same after a crash", { .alone = true }, JUDGED_HELD },
		{ "held, at the next launch",
		    { .clean_start = true,
			.alone = true,
			.runners = true,
			.listed = true },
		    JUDGED_HELD },
		{ "held by its mode, likewise",
		    { .clean_start = true, .alone = true, .listed = true },
		    JUDGED_HELD },
		{ "an old version, just checked out",
		    { .runners = true, .known = true }, JUDGED_TOO_SOON },
		{ "the same a little later",
		    { .runners = true, .known = true, .at_rest = true },
		    JUDGED_TO_COPY },
		{ "the same at the exit",
		    { .runners = true, .known = true, .alone = true },
		    JUDGED_TO_COPY },
		{ "yours, moved away and back",
		    { .known = true, .at_rest = true }, JUDGED_TO_COPY },
		{ "yours, unchanged after a crash",
		    { .known = true, .alone = true }, JUDGED_ACCEPTED },
		{ "an old link, checked out",
		    { .runners = true, .known = true, .fixed = true },
		    JUDGED_ACCEPTED },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		if (judge_evidence(&cases[i].evidence) != cases[i].wanted)
			fail_msg("%s", cases[i].story);
}

TEST(unknown_content_that_a_session_could_have_written_is_always_held)
{
	for (unsigned bits = 0; bits < 1U << FACTS; bits++) {
		const struct evidence is = evidence_of(bits);

		if (!is.known &&
		    (is.runners || is.listed ||
			!(is.clean_start || is.untouchable)))
			assert_int_equal(judge_evidence(&is), JUDGED_HELD);
	}
}

TEST(known_content_is_never_held_and_never_waits_at_an_exit)
{
	for (unsigned bits = 0; bits < 1U << FACTS; bits++) {
		const struct evidence is = evidence_of(bits);

		if (is.known)
			assert_int_not_equal(judge_evidence(&is), JUDGED_HELD);
		if (is.alone)
			assert_int_not_equal(
			    judge_evidence(&is), JUDGED_TOO_SOON);
	}
}

TEST(a_file_that_the_runner_owns_is_never_accepted_as_it_is)
{
	for (unsigned bits = 0; bits < 1U << FACTS; bits++) {
		const struct evidence is = evidence_of(bits);

		if (is.runners && !is.fixed)
			assert_int_not_equal(
			    judge_evidence(&is), JUDGED_ACCEPTED);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_everyday_case),
		cmocka_unit_test(
		    unknown_content_that_a_session_could_have_written_is_always_held),
		cmocka_unit_test(
		    known_content_is_never_held_and_never_waits_at_an_exit),
		cmocka_unit_test(
		    a_file_that_the_runner_owns_is_never_accepted_as_it_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
