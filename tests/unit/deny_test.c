#include <stdlib.h>
#include <string.h>

#include "policy/deny_shipped.h"
#include "tests/unit/policy.h"

#define PROJECT "/home/u/p"

static char *
cleaned(const char *text)
{
	AUTO_STRINGS struct strings texts = { 0 };
	struct deny_list list = { 0 };

	assert_null(deny_parse(&list, text, strlen(text)));
	for (size_t i = 0; i < list.count; i++)
		strings_add(&texts, list.rules[i].text);
	deny_list_free(&list);
	return strings_join(&texts, "|");
}

/* As the walker would: a final slash marks a folder. */
static bool
covers(const struct policy *policy, enum rule_kind kind, const char *name)
{
	AUTO_FREE char *path = path_join(*name == '/' ? "" : PROJECT, name);

	for (char *p = path + 1; (p = strchr(p, '/')) != NULL; *p++ = '/') {
		*p = '\0';
		if (policy_match(policy, kind, path, true) != NULL)
			return true;
	}
	return policy_match(policy, kind, path, false) != NULL;
}

static void
expect(const char *list, enum rule_kind kind, const char *const *covered,
    const char *const *others)
{
	struct policy *policy = policy_of(PROJECT, WORDS(list));

	for (; *covered != NULL; covered++)
		if (!covers(policy, kind, *covered))
			fail_msg("%s is not matched", *covered);
	for (; *others != NULL; others++)
		if (covers(policy, kind, *others))
			fail_msg("%s is matched", *others);
	policy_free(policy);
}

TEST(a_list_means_the_same_however_it_is_saved)
{
	const char *const *forms = WORDS("a b\nbash: npm *\n",
	    "a b\nbash: npm *", "a b\r\nbash: npm *\r\n", "a b\rbash: npm *\r",
	    "\357\273\277a b\n\357\273\277bash: npm *",
	    "  a b \t\n\n\tbash:npm *  \n", "a b # it's\nbash: npm *\t# x",
	    "\"a b\"\nbash: 'npm *'", "#x\n**/a b\nBash : npm *");

	for (; *forms != NULL; forms++)
		assert_made(cleaned(*forms), "a b|bash: npm *");
}

TEST(one_rule_has_one_text)
{
	assert_made(cleaned("$HOME/x\n${HOME}//x\n~/./x"), "~/x|~/x|~/x");
	assert_made(cleaned("a/b/\n./a/b/"), "./a/b/|./a/b/");
	assert_made(cleaned("./**/**/a/b\n**/**"), "**/a/b|**");
	assert_made(cleaned("Guard:! 'x'"), "guard: !x");
	assert_made(cleaned("\"a #1\"\na#b\n\\#c\nd\\ "), "a #1|a#b|\\#c|d\\ ");
	assert_made(
	    cleaned("bash: echo \"a # b\" # c"), "bash: echo \"a # b\"");
}

TEST(a_line_that_would_match_nothing_is_refused)
{
	static const char *const cases[][2] = { { "caf\351", "UTF-8" },
		{ "bash:", "needs a command" }, { "$OTHER/x", "$HOME" },
		{ "../x", ".." }, { "*.{a,b}", "braces" },
		{ "a\\b", "backslash" }, { "k[1", "not closed" },
		{ "~bob/x", "your home" }, { "~/", "no file" },
		{ "gaurd: x", "unknown word" }, { "Read(x)", "settings.json" },
		{ "x\302\240", "invisible" }, { "a #1", "comment or a name" },
		{ "\"a\" \"b\"", "quotes" }, { "/*.pem", "ambiguous" },
		{ "a\033", "control" }, { "include:", "needs a file" },
		{ "*a*a*a*a*a*a*a*a*b", "stars" } };

	for (size_t i = 0; i < COUNT(cases); i++) {
		AUTO_FREE char *text = format("x\r\n\r\n%s\ny\n", cases[i][0]);
		struct deny_list list = { 0 };
		const char *error = deny_parse(&list, text, strlen(text));

		if (error == NULL || strstr(error, cases[i][1]) == NULL)
			fail_msg(
			    "%s: %s", cases[i][0], error ? error : "taken");
		assert_int_equal(list.error_line, 3);
		deny_list_free(&list);
	}
}

TEST(each_anchor_starts_where_it_says)
{
	expect("**/*.env\n~/.ssh/*\n./private\nconfig/\n/srv/t/key\n.envrc",
	    RULE_DENY,
	    WORDS(".env", "a/B.ENV", "/opt/x/.env", "/home/u/.ssh/a/b",
		"private", "a/config/x", "/srv/t/key", ".envrc", "1/.envrc",
		"1/2/3/4/5/6/7/8/.envrc"),
	    WORDS(".env.x", ".ssh/a", "/home/u2/.ssh/a", "a/private",
		"/home/u/p2/private", "config", "srv/t/key"));
}

TEST(the_projects_own_path_is_no_part_of_a_match)
{
	struct policy *policy =
	    policy_of("/tests/key", WORDS("key\n!**/tests/**"));

	assert_null(policy_match(policy, RULE_DENY, "/tests/key", true));
	assert_non_null(
	    policy_match(policy, RULE_DENY, "/tests/key/key", false));
	policy_free(policy);
}

TEST(without_a_project_its_anchored_rules_are_idle)
{
	struct policy *policy = policy_of(NULL, WORDS("./a\nb\n~/c"));

	assert_null(policy_match(policy, RULE_DENY, "/a", false));
	assert_non_null(policy_match(policy, RULE_DENY, "/x/b", false));
	assert_non_null(policy_match(policy, RULE_DENY, "/home/u/c", false));
	policy_free(policy);
}

TEST(an_exception_stays_in_its_list)
{
	struct policy *policy = policy_of(
	    PROJECT, WORDS("*.a\n!x.*", "y.a\n*.b\n!y.*\nguard: z", "!*\nx.*"));

	assert_int_equal(
	    policy_match(policy, RULE_DENY, PROJECT "/y.a", false)->list, 0);
	assert_int_equal(
	    policy_match(policy, RULE_DENY, PROJECT "/x.a", false)->list, 2);
	assert_int_equal(
	    policy_match(policy, RULE_DENY, PROJECT "/x.b", false)->list, 1);
	assert_null(policy_match(policy, RULE_DENY, PROJECT "/y.b", false));
	assert_null(policy_match(policy, RULE_DENY, PROJECT "/z", false));
	assert_int_equal(policy_find(policy, "*.b")->line, 2);
	assert_null(policy_find(policy, "!y.*"));
	assert_null(policy_find(policy, "guard: z"));
	policy_free(policy);
}

/* A matcher that backtracks freely would not finish. */
TEST(stars_do_not_multiply)
{
	char name[251] = "", path[401] = "";

	memset(name, 'a', sizeof(name) - 1);
	for (size_t i = 0; i + 1 < sizeof(path); i++)
		path[i] = i % 2 == 0 ? 'a' : '/';
	path[sizeof(path) - 2] = 'a';
	expect("*a*a*a*a*a*a*a*b?\nb\n"
	       "a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/b/*",
	    RULE_DENY, WORDS("b"), WORDS(name, path));
}

TEST(the_shipped_list_denies_secrets_and_nothing_ordinary)
{
	AUTO_FREE char *list = words_join(shipped_deny_list, "\n");

	expect(list, RULE_DENY,
	    WORDS(".env", "a/.env.local", ".env~", "..env.swp", ".env.swp",
		"#.env#", ".env.bak", "prod.env", "tests/.env", ".envrc",
		"tls/server.pem", "config/master.key", "id_ed25519",
		"LocalSettings.php", "LocalSettings.php~", ".bash_history",
		"/home/u/.aws/config", "/home/u/.cargo/credentials.toml"),
	    WORDS(".env/bin/python", ".env.example", ".env.local.sample",
		".env/lib/site-packages/certifi/cacert.pem", "id_rsa.pub",
		"node_modules/x/key.pem", "src/credentials.py", "src/env.ts",
		"tests/tls/server.key", "secrets/index.js", ".npmrc",
		".git/refs/heads/api.key", "/home/u/.cargo/bin/cargo"));
	expect(list, RULE_GUARD,
	    WORDS(".envrc", "a/.vscode/tasks.json", ".mcp.json",
		"deny-paths.conf", ".claude/settings.json", ".claude/hooks",
		".claude/settings.local.json"),
	    WORDS("vendor/x/.claude/settings.local.json",
		".vscode/extensions.json", "node_modules/x/.vscode/tasks.json",
		"CLAUDE.md", "v/site-packages/x/.envrc", ".envrc.swp",
		".envrc.example"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_list_means_the_same_however_it_is_saved),
		cmocka_unit_test(one_rule_has_one_text),
		cmocka_unit_test(a_line_that_would_match_nothing_is_refused),
		cmocka_unit_test(each_anchor_starts_where_it_says),
		cmocka_unit_test(the_projects_own_path_is_no_part_of_a_match),
		cmocka_unit_test(without_a_project_its_anchored_rules_are_idle),
		cmocka_unit_test(an_exception_stays_in_its_list),
		cmocka_unit_test(stars_do_not_multiply),
		cmocka_unit_test(
		    the_shipped_list_denies_secrets_and_nothing_ordinary),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
