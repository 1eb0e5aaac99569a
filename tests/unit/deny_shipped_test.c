/* The shipped rules, alone and beneath each kind of list. */
#include <stdlib.h>

#include "base/text.h"
#include "policy/deny_shipped.h"
#include "tests/unit/policy.h"

/* Relative paths are in the project. The folders above count too. */
static bool
matched(const struct policy *policy, enum rule_kind kind, const char *name)
{
	AUTO_FREE char *path = path_from("/p", name);

	for (bool folder = false; strrchr(path, '/') != NULL; folder = true) {
		if (policy_match(policy, kind, path, folder) != NULL)
			return true;
		*strrchr(path, '/') = '\0';
	}
	return false;
}

static struct policy *
beneath(const char *yours)
{
	struct policy *policy = policy_new("/home/u", "/p");
	struct deny_list list = { 0 };

	assert_null(deny_parse(&list, yours, strlen(yours)));
	deny_add_shipped(&list);
	for (size_t i = 0; i < list.count; i++) {
		list.rules[i].file = "test";
		list.rules[i].origin = FROM_USER;
		policy_add(policy, &list.rules[i], NULL);
	}
	deny_list_free(&list);
	return policy;
}

/* Before each name: - denied, + readable, = guarded, ~ not guarded. */
static void
expect(const char *yours, const char *names)
{
	struct policy *policy = beneath(yours);
	AUTO_STRINGS struct strings words = { 0 };

	strings_split(&words, names, " ");
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.items[i];

		if (matched(policy,
			strchr("=~", *word) ? RULE_GUARD : RULE_DENY,
			word + 1) != (strchr("-=", *word) != NULL))
			fail_msg("%s, of: %s", word, names);
	}
	policy_free(policy);
}

/* What 0.2.0 seeded, with `edit' in place of one line. */
static char *
copy_with(const char *line, const char *edit)
{
	AUTO_STRINGS struct strings lines = { 0 };

	assert_true(words_have(seeded_deny_list, line));
	for (const char *const *at = seeded_deny_list; *at != NULL; at++)
		strings_add(&lines, equal(*at, line) ? edit : *at);
	return strings_join(&lines, "\n");
}

static void
expect_of_copy(const char *line, const char *edit, const char *names)
{
	AUTO_FREE char *copy = copy_with(line, edit);

	expect(copy, names);
}

#define FIRST "*.pem"
#define LAST "guard: !**/site-packages/**"

static const char usual[] =
    "-.env -a/server.pem -slides.key -id_dsa -tests/id_dsa -id_ed25519_sk "
    "-terraform.tfvars -envs/test/prod.auto.tfvars.json -credentials.json "
    "-a/google-credentials.json -client_secret_1.apps.json -kubeconfig "
    "-serviceAccountKey.json -x-firebase-adminsdk-1.json -wp-config.php "
    "-wp-config.php.bak -.wp-config.php.swp -.kube/config -.ssh/deploy "
    "-tests/.ssh/deploy -.streamlit/secrets.toml -config/secrets.yml "
    "-.docker/config.json -android/key.properties -.htpasswd -a.kdbx "
    "-.dev.vars.staging -.vault_pass.txt -.env.sampler -slides.key/a.key "
    "-/home/u/.ssh/config -/home/u/.kube/config -/home/u/.config/hub "
    "-serviceAccount.json -gcp-service-account.json -kubeconfig.yaml "
    "-service-account-prod.json -firebase_serviceAccount.json -.my.cnf "
    "-.vault-token -.databrickscfg -/home/u/.my.cnf -/home/u/.vault-token "
    "-.terraform/modules/m/prod.tfvars -examples/prod.tfvars "
    "+.terraform/modules/m/examples/a.tfvars +locales/en/credentials.json "
    "+service-account.yaml +serviceaccount-v1.json +serviceaccountlist.json "
    "+schemas/serviceaccount.json +service-account.example.json "
    "+slides.key/Index.zip +.env.example-e2e +.env.sample.local "
    "+.env-template_ci +app.example.env +template.env +.dev.vars.example "
    "+terraform.tfvars.example +example.tfvars +wp-config-sample.php "
    "+wp-config.php.dist +class-wp-config.php +credentials.example.json "
    "+node_modules/x/credentials.json +testdata/credentials.json "
    "+pkg/kubeconfig/load.go +.kube/deployment.yaml +templates/secrets.yaml "
    "+.secrets.baseline +.streamlit/config.toml +id_dsa.pub +.npmrc "
    "=.mcp.json =.claude/skills/x ~vendor/x/.vscode/settings.json";

TEST(the_shipped_rules_hold_beneath_an_empty_or_short_list)
{
	expect("", usual);
	expect("# Nothing yet.\n", usual);
	expect("mine\nid_rsa\n.netrc\n", usual);
}

TEST(the_shipped_rules_hold_beneath_a_copy_of_any_release)
{
	AUTO_FREE char *old = words_join(seeded_deny_list, "\n");
	AUTO_FREE char *saved_on_windows =
	    words_join(seeded_deny_list, " \r\n");
	AUTO_FREE char *newest = words_join(shipped_deny_list, "\n");

	expect(old, usual);
	expect(saved_on_windows, usual);
	expect(newest, usual);
}

/* People's lists are compared with it, so a change would read as their edit. */
TEST(the_seed_is_the_one_that_was_released)
{
	AUTO_FREE char *text = words_join(seeded_deny_list, "\n");

	assert_int_equal(hash_text(text), 0x6c787742fc09cef0);
}

TEST(no_name_denies_a_ref_or_its_log)
{
	static const char names[] =
	    "+.git/refs/heads/fix/prod.tfvars +.git/refs/tags/secrets.toml "
	    "+.git/logs/refs/heads/wp-config.php +.git/refs/heads/etc/npmrc "
	    "+.git/modules/a/b/refs/heads/id_rsa +a.git/refs/heads/id_rsa "
	    "+.git/modules/a/logs/refs/heads/x.tfstate/y "
	    "+.git/worktrees/w/refs/worktree/id_rsa "
	    "-.git/id_rsa -refs/heads/id_rsa -a.git/logs/id_rsa";

	expect("", names);
	expect_of_copy(FIRST, "mine\n" FIRST, names);
	expect("logs\n*.db\n",
	    "+.git/logs/HEAD +.git/refs/heads/a.db -logs/HEAD -a.db");
	expect("**/.git/logs\n./.git/refs/notes\n",
	    "-.git/logs/HEAD -.git/refs/notes/a +.git/refs/heads/a");
}

TEST(an_editors_copy_is_denied_with_its_original)
{
	expect("",
	    "-terraform.tfvars~ -.terraform.tfvars.swp -credentials.json.bak "
	    "-#id_rsa# -.netrc.swo -.ssh.bak/config -a/.kube/config.BAK "
	    "+main.tf~ +.main.tf.swp +example.tfvars.bak +~ +## +.bak "
	    "+kubeconfig.swf +tests/credentials.json.bak ~.mcp.json.bak");
	expect("*.db\n!demo.db\n!old.db.bak\n",
	    "-a.db.bak +demo.db.bak +old.db.bak -old.db");
}

TEST(your_list_has_the_last_word)
{
	expect("!*.tfvars\n!demo.pem\n.env.example\n",
	    "+a.tfvars +demo.pem -other.pem -.env.example");
	expect("!~/.kube\n", "+/home/u/.kube/config -.kube/config");
	expect("guard: !**/.vscode/**\nguard: **/.vscode/tasks.json\n",
	    "~.vscode/launch.json =.vscode/tasks.json");
}

TEST(a_rule_that_you_negate_is_left_out)
{
	AUTO_FREE char *copy = copy_with(LAST, LAST "\n!~/.aws");
	const char *const lists[] = { "!$HOME/.aws", copy };

	for (size_t i = 0; i < COUNT(lists); i++) {
		struct policy *policy = beneath(lists[i]);

		assert_null(policy_find(policy, "~/.aws"));
		assert_non_null(policy_find(policy, "~/.azure"));
		policy_free(policy);
	}
}

TEST(a_rule_deleted_from_a_copy_stays_off)
{
	expect_of_copy(FIRST, "", "+a.pem -a.key -credentials.json");
	expect_of_copy(
	    "*.ppk", "# *.ppk", "+a.ppk -.ssh/deploy +example.tfvars");
	expect_of_copy("id_rsa", "", "+id_rsa -id_dsa");
	expect_of_copy("~/.kube", "", "+/home/u/.kube/config -.kube/config");
	expect_of_copy("~/.my.cnf", "", "+/home/u/.my.cnf -.my.cnf");
	expect_of_copy("~/.ssh", "", "+/home/u/.ssh/config -.ssh/config");
	expect_of_copy("~/.config/gcloud", "",
	    "+/home/u/.config/gcloud/application_default_credentials.json");
}

TEST(a_guard_deleted_from_a_copy_holds_as_it_did)
{
	expect_of_copy("guard: .mcp.json", "", "=.mcp.json");
}

TEST(an_exception_deleted_from_a_copy_stays_denied)
{
	expect_of_copy("!**/tests/**", "", "-tests/a.key +test/a.key");
	expect_of_copy("!.env*example", "",
	    "-.env.example -.env.example-e2e +.env.sample-e2e");
}

TEST(your_rule_in_a_copy_keeps_its_meaning)
{
	expect_of_copy(FIRST, FIRST "\n*.crt", "-a.crt +node_modules/x/a.crt");
	expect_of_copy(FIRST, "vault.key\n*-e2e\n" FIRST,
	    "-vault.key/a -.env.example-e2e");
	expect_of_copy(LAST, LAST "\n*.pem\ncredentials.json",
	    "-tests/a.pem -tests/credentials.json +slides.key/a");
	expect_of_copy(LAST, LAST "\n*.keystore",
	    "-debug.keystore +tests/credentials.json");
	expect_of_copy(LAST, LAST "\nguard: .mcp.json", "=vendor/.mcp.json");
}

TEST(your_exception_in_a_copy_keeps_its_meaning)
{
	expect_of_copy("!ca.pem", "!**/examples/**",
	    "+examples/a.key -examples/.env -examples/id_dsa");
	expect_of_copy(LAST, LAST "\n!dev.tfvars\n!.env.test\nguard: !.exrc",
	    "+dev.tfvars -prod.tfvars +.env.test ~.exrc");
	expect_of_copy(FIRST, "!*.tfvars\n" FIRST, "+a.tfvars -a.tfvars.json");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
		    the_shipped_rules_hold_beneath_an_empty_or_short_list),
		cmocka_unit_test(
		    the_shipped_rules_hold_beneath_a_copy_of_any_release),
		cmocka_unit_test(the_seed_is_the_one_that_was_released),
		cmocka_unit_test(no_name_denies_a_ref_or_its_log),
		cmocka_unit_test(an_editors_copy_is_denied_with_its_original),
		cmocka_unit_test(your_list_has_the_last_word),
		cmocka_unit_test(a_rule_that_you_negate_is_left_out),
		cmocka_unit_test(a_rule_deleted_from_a_copy_stays_off),
		cmocka_unit_test(a_guard_deleted_from_a_copy_holds_as_it_did),
		cmocka_unit_test(an_exception_deleted_from_a_copy_stays_denied),
		cmocka_unit_test(your_rule_in_a_copy_keeps_its_meaning),
		cmocka_unit_test(your_exception_in_a_copy_keeps_its_meaning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
