/* What the launcher calls, on files in a home of the test's own. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "sync/settings.h"
#include "sync/settings_file.h"
#include "tests/unit/unit.h"

#define LIST ".config/claude-safe/deny-paths.conf"

static char home[] = "/tmp/deny-load.XXXXXX";

static void
put(const char *path, const char *text)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int dir = make_beneath(AT_FDCWD, parent, 0700);

	assert_int_equal(
	    replace_file(dir, path_name(path), text, strlen(text), 0600), 0);
}

static struct policy *
load(void)
{
	AUTO_FREE char *project = path_join(you()->home, "p");

	return policy_load(project);
}

static bool
matched(enum rule_kind kind, const char *name)
{
	AUTO_FREE char *path = path_join(you()->home, name);
	struct policy *policy = load();
	const bool found = policy_match(policy, kind, path, false) != NULL;

	policy_free(policy);
	return found;
}

TEST(the_shipped_guards_hold_until_you_lift_them)
{
	put(LIST, "x\nguard: !.mcp.json\n");
	put("p/deny-paths.conf", "guard: !*\n!x\n");
	assert_true(matched(RULE_GUARD, "p/.envrc"));
	assert_false(matched(RULE_GUARD, "p/.mcp.json"));
	assert_true(matched(RULE_DENY, "p/x"));
}

TEST(only_your_own_list_cancels_a_shipped_rule)
{
	put(LIST, "!*.pem\ninclude: more\n");
	put(".config/claude-safe/more", "!*.key\n");
	put("p/deny-paths.conf", "!.env\n");
	assert_false(matched(RULE_DENY, "p/a.pem"));
	assert_true(matched(RULE_DENY, "p/a.key"));
	assert_true(matched(RULE_DENY, "p/.env"));
}

TEST(what_a_project_includes_is_guarded)
{
	put("p/deny-paths.conf", "include: a/more\n");
	put("p/a/more", "guard: !*\ny\n");
	assert_true(matched(RULE_GUARD, "p/a/more"));
	assert_false(matched(RULE_GUARD, "p/a/other"));
	assert_true(matched(RULE_DENY, "p/y"));
}

TEST(a_rule_covers_the_target_of_a_link)
{
	put(LIST, "~/.cloud/*\n");
	put("dot[files]/cloud/key", "");
	assert_int_equal(symlink("dot[files]/cloud", ".cloud"), 0);
	assert_true(matched(RULE_DENY, "dot[files]/cloud/key"));
	assert_false(matched(RULE_DENY, "dot[files]/key"));
}

TEST(a_session_gets_your_settings_without_the_synced_rules)
{
	AUTO_FREE char *path = settings_path();
	char *error;

	put(LIST, "x\n");
	put("p/deny-paths.conf", "y\n");
	put(path, "{\"permissions\": {\"deny\": [\"Read(mine)\"]}}");

	struct policy *policy = load();
	json_auto_t *before = settings_read(path, &error);

	assert_false(settings_in_sync(before, path, policy));
	assert_false(settings_sandbox_enabled(before));
	assert_true(settings_sync(path, policy, true, SYNC_WRITE));

	json_auto_t *settings = settings_read(path, &error);

	assert_true(settings_in_sync(settings, path, policy));
	assert_true(settings_sandbox_enabled(settings));
	settings_remove_synced(settings, path);
	assert_true(json_equal(settings, before));
	settings_add_policy(settings, policy, "/p", false);

	AUTO_FREE char *text = json_dumps(settings, JSON_COMPACT);

	assert_non_null(strstr(text, "\"Read(**/y)\",\"Read(mine)\"]"));
	policy_free(policy);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_shipped_guards_hold_until_you_lift_them),
		cmocka_unit_test(only_your_own_list_cancels_a_shipped_rule),
		cmocka_unit_test(what_a_project_includes_is_guarded),
		cmocka_unit_test(a_rule_covers_the_target_of_a_link),
		cmocka_unit_test(
		    a_session_gets_your_settings_without_the_synced_rules),
	};

	if (mkdtemp(home) == NULL || chdir(home) == -1 ||
	    setenv("HOME", home, 1) == -1 || unsetenv("SUDO_UID") == -1 ||
	    unsetenv("CLAUDE_CONFIG_DIR") == -1)
		return 1;

	const int failed = cmocka_run_group_tests(tests, NULL, NULL);

	return run(WORDS("rm", "-rf", home), NULL) != 0 || failed != 0;
}
