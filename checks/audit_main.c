/* claude-safe-audit: am I protected? */
#include "base/command.h"
#include "base/json.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/checks.h"
#include "checks/policy.h"
#include "checks/proof.h"
#include "checks/results.h"

static const char help[] =
    "usage: claude-safe-audit [--json] [--no-account] [--strict]\n"
    "Check the host, the account and the policy, and try to get out of a real session.\n\n"
    "  --json        print every finding, with ids that stay the same\n"
    "  --no-account  audit the sessions of claude-safe --no-account\n"
    "  --strict      exit 1 on a warning too\n";

static void
look(json_t *results, const void *argument)
{
	const struct check *check = argument;
	AUTO_FINDING struct finding found = check->look();

	results_add(results, check->id, check->group, &found);
}

static void
run_checks(json_t *results, const struct walls *walls)
{
	for (const struct check *check = checks; check->id != NULL; check++) {
		if (!check_applies(check, AUDIT, walls))
			continue;

		AUTO_FREE char *trouble = results_apart(results, look, check);

		if (trouble != NULL)
			results_add(results, check->id, check->group,
			    &(struct finding){ NOT_RUN, trouble, NULL });
	}
}

static void
print_json(json_t *results, bool passed)
{
	json_auto_t *report = json_object();

	json_put(report, "version", json_integer(1));
	json_put(report, "passed", json_boolean(passed));
	json_put(report, "findings", json_incref(results));
	json_print(report);
}

static void
print_screen(const json_t *results)
{
	const size_t warnings = results_count(results, WARN);

	results_print(results);
	print("%zu passed, %zu warning%s, %zu failed, %zu not run",
	    results_count(results, PASS), warnings, plural(warnings),
	    results_count(results, FAIL), results_count(results, NOT_RUN));
}

int
main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "no-account", no_argument, NULL, 'n' },
		{ "strict", no_argument, NULL, 's' },
		COMMON_OPTIONS,
	};
	json_auto_t *results = json_array();
	bool as_json = false, no_account = false, strict = false;
	int letter;

	say_as("claude-safe-audit", 1);
	while ((letter = next_option(argc, argv, options, help)) != -1) {
		as_json |= letter == 'j';
		no_account |= letter == 'n';
		strict |= letter == 's';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	become_you();

	struct walls walls = walls_configured();

	if (no_account)
		walls.account = false;
	/* The checks come first, since a launch repairs some faults. */
	run_checks(results, &walls);
	prove(results, &walls);

	const bool passed = json_array_size(results) ==
	    results_count(results, PASS) +
		(strict ? 0 : results_count(results, WARN));

	if (as_json)
		print_json(results, passed);
	else
		print_screen(results);
	return finish(passed ? 0 : 1);
}
