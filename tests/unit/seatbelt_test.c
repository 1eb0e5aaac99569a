#include <stdio.h>
#include <unistd.h>

#include "base/run.h"
#include "policy/deny_shipped.h"
#include "runner/plan/seatbelt/deny.h"
#include "runner/plan/seatbelt/filter.h"
#include "runner/plan/seatbelt/profile.h"
#include "tests/unit/policy.h"
#include "tests/unit/seatbelt.h"

#define HOME "/home/u"
#define TREE HOME "/a \"b\") (allow default) ;\\ [x]^$.*+?{1}|\xc3\xa9"
#define SCRATCH "/private/tmp/claude-safe-1"
#define READ "file-read-data"
#define WRITE "file-write-data"
#define UNLINK "file-write-unlink"
#define PICK(array) (array)[chance() % COUNT(array)]

static struct form *profile;

static unsigned
chance(void)
{
	static uint64_t seed = 7;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)(seed >> 33);
}

static bool
may(const char *operation, const char *path)
{
	return profile_allows(profile, operation, path, false);
}

static void
use(struct strings *lines)
{
	profile_free(profile);
	profile = profile_read(lines);
}

static void
use_policy(const struct policy *policy, const char *grant)
{
	AUTO_STRINGS struct strings lines = { 0 }, grants = { 0 };

	if (grant != NULL)
		strings_add(&grants, grant);
	strings_add(&lines, "(allow file*)");
	seatbelt_deny(&lines, policy, HOME, TREE, &grants);
	use(&lines);
}

static char *
allowed(bool walled)
{
	static struct plan plan;
	struct steps *view = &plan.request.view;
	AUTO_STRINGS struct strings lines = { 0 };

	if (view->count == 0) {
		steps_add(view, VIEW_LINK, HOME "/bin/tool", "/usr/bin/tool");
		steps_add(view, VIEW_WRITE, TREE, NULL);
		steps_add(view, VIEW_READ, TREE "/dot/settings", NULL);
		steps_add(view, VIEW_READ, "/opt", NULL);
		steps_add(view, VIEW_DATA, "/opt/npmrc", "");
		steps_add(view, VIEW_EMPTY, "/opt/other", NULL);
		steps_add(view, VIEW_READ, "/opt/other/tool", NULL);
		steps_add(view, VIEW_SCRATCH, SCRATCH, NULL);
		steps_add(view, VIEW_DATA, SCRATCH "/given", "text");
		request_set(&plan.request, SET_SCRATCH, SCRATCH);
		request_set(&plan.request, SET_SHARED_PORT, "50000");
		strings_add(&plan.network.forwarded, "5432");
		strings_add(&plan.network.published, "3000");
	}
	plan.network.walled = walled;
	seatbelt_allow(&lines, &plan);
	use(&lines);
	return strings_join(&lines, "\n");
}

TEST(the_view_is_all_that_is_allowed)
{
	free(allowed(true));
	assert_true(may(READ, TREE "/x") && may(WRITE, TREE "/x"));
	assert_true(may(UNLINK, TREE "/x") && may("file-link", TREE "/x"));
	assert_false(may(READ, TREE "2/x") || may(READ, HOME "/Documents/x"));
	assert_true(may("file-read-metadata", HOME "/bin"));
	assert_false(may(READ, HOME) || may("file-read-metadata", HOME "/x"));
	assert_true(may(READ, "/opt/x") && may(READ, "/opt/other/tool/x"));
	assert_false(may(WRITE, "/opt/x") || may("file-link", "/opt/x"));
	assert_false(may(READ, "/opt/other/x") || may(READ, "/opt/npmrc"));
	assert_false(
	    may(WRITE, TREE "/dot/settings") || may(UNLINK, TREE "/dot"));
	assert_true(may(WRITE, SCRATCH "/x") && may(READ, SCRATCH "/given"));
	assert_false(may(WRITE, SCRATCH "/given") || may(READ, SCRATCH "2"));
	assert_true(may(WRITE, "/private/var/folders/a/b/T/claude-safe-1/x"));
	assert_true(may("file-read-metadata", "/private/var/folders/a/b/0"));
	assert_false(may(READ, "/private/var/folders/a/b/T/x"));
	assert_true(may("mach-lookup", SEATBELT_MARK "claude-safe-1"));
	assert_false(may("mach-lookup", SEATBELT_MARK "none") ||
	    may("mach-lookup", "com.apple.SecurityServer"));
}

TEST(what_the_default_leaves_open_is_closed)
{
	AUTO_FREE char *text = allowed(true);

	assert_true(
	    may("file-clone", TREE "/x") && may("file-clone", "/opt/x"));
	assert_false(
	    may("file-clone", HOME "/x") || may("file-link", HOME "/x"));
	assert_false(may("file-clone", "/opt/npmrc"));
	assert_true(may("file-write-mode", TREE "/x"));
	assert_false(may("file-write-setugid", TREE "/x"));
	assert_non_null(
	    strstr(text, "(deny mach-lookup (xpc-service-name-prefix \"\"))"));
}

TEST(the_wall_opens_named_ports_only)
{
	AUTO_FREE char *walled = allowed(true);
	AUTO_STRINGS struct strings lines = { 0 }, rules = { 0 };

	assert_false(may("mach-lookup", "com.apple.dnssd.service"));
	strings_split(&lines, walled, "\n");
	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.items[i], "network") != NULL &&
		    strstr(lines.items[i], "unix-socket (subpath") == NULL)
			strings_add(&rules, lines.items[i]);
	assert_made(strings_join(&rules, ""),
	    "(allow network-outbound (remote tcp \"localhost:50000\"))"
	    "(allow network-outbound (remote tcp \"localhost:5432\"))"
	    "(allow network-outbound (remote tcp \"localhost:3000\"))"
	    "(allow network-bind network-inbound (local tcp \"localhost:3000\"))");
	assert_false(may(READ, "/private/var/run/resolv.conf"));
	free(allowed(false));
	assert_true(may(READ, "/private/var/run/resolv.conf"));
	assert_true(may("mach-lookup", "com.apple.dnssd.service"));
}

TEST(pins_hold_their_files_and_the_folders_above)
{
	AUTO_FREE char *base = allowed(true);
	AUTO_STRINGS struct strings lines = { 0 };
	struct strings pins[PINS] = { 0 };

	assert_made(seatbelt_pinned(base, pins), base);
	strings_add(&pins[PIN_HOLD], TREE "/held");
	strings_add(&pins[PIN_READ], TREE "/.git/config");
	strings_add(&pins[PIN_MASK], TREE "/a/b/secret");
	strings_take(&lines, seatbelt_pinned(base, pins));
	use(&lines);
	assert_true(may(WRITE, TREE "/held/x") && may(UNLINK, TREE "/a/b/x"));
	assert_false(may(UNLINK, TREE "/held") || may(UNLINK, TREE "/a"));
	assert_true(may(READ, TREE "/.git/config"));
	assert_false(may(WRITE, TREE "/.git/config") ||
	    may("file-link", TREE "/.git/config") || may(UNLINK, TREE "/.git"));
	assert_true(may("file-read-metadata", TREE "/a/b/other"));
	assert_false(may("file-read-metadata", TREE "/a/b/secret"));
	assert_non_null(strstr(lines.items[0], "(with errno ENOENT)"));
	assert_false(may(READ, TREE "/a/b/secret/x") ||
	    may("file-clone", TREE "/a/b/secret"));
	for (size_t i = 0; i < PINS; i++)
		strings_free(&pins[i]);
}

static bool
is_refused(const char *path)
{
	const pid_t pid = fflush(NULL) == 0 ? fork() : -1;

	if (pid == 0) {
		free(seatbelt_filter("literal", path));
		_exit(0);
	}
	return wait_for(pid) != 0;
}

TEST(what_no_profile_can_hold_is_refused)
{
	char path[600] = { 0 };

	assert_false(is_refused(memset(path, 'a', sizeof(path) - 1)));
	assert_true(is_refused(memset(path, '"', sizeof(path) - 1)));
	assert_true(is_refused("/a\nb"));
}

static bool
matches_above(const struct policy *policy, const char *path)
{
	AUTO_FREE char *parent = path_parent(path);

	return path_below(parent, TREE) &&
	    (policy_match(policy, RULE_DENY, parent, true) != NULL ||
		matches_above(policy, parent));
}

/* Below a match, only a list with no exceptions has to be exact. */
static unsigned
compare(const struct policy *policy, const char *path, bool exact_below)
{
	unsigned matches = 0;

	for (unsigned n = 0; n < 2; n++) {
		const bool folder = n == 1;
		const bool itself =
		    policy_match(policy, RULE_DENY, path, folder);
		const bool above = matches_above(policy, path);
		const bool refused =
		    !profile_allows(profile, READ, path, folder);

		if (refused != (itself || above) &&
		    (refused || itself || exact_below))
			fail_msg("%s: case %u, refused %d", path, n, refused);
		matches += refused;
	}
	return matches;
}

static char *
random_path(const char *const *names, size_t count)
{
	char *path = xstrdup(TREE);

	for (unsigned depth = 1 + chance() % 3; depth > 0; depth--) {
		AUTO_FREE char *parent = path;

		path = path_join(parent, names[chance() % count]);
	}
	return path;
}

TEST(a_branch_may_have_the_name_of_a_secret)
{
	struct policy *policy = policy_of(TREE, WORDS("*.tfvars"));

	use_policy(policy, NULL);
	assert_int_equal(
	    compare(policy, TREE "/.git/refs/heads/a.tfvars", true), 0);
	assert_int_equal(compare(policy, TREE "/refs/a.tfvars", true), 2);
	policy_free(policy);
}

TEST(the_shipped_list_agrees_with_the_matcher)
{
	static const char *const names[] = { "src", ".env", ".ENV",
		".env.local", ".env.example", "a.env", "#a.env#", ".env-x",
		".envrc", ".envrc~", "a.pem", "ca.pem", "tests", "node_modules",
		"id_rsa", ".aws", "credentials", ".claude", "settings.json",
		"hooks", ".vscode", ".husky", "deny-paths.conf", "xenv",
		"a.env.swp" };
	AUTO_FREE char *list = words_join(shipped_deny_list, "\n");
	struct policy *policy = policy_of(TREE, WORDS(list));
	unsigned matches = 0;

	use_policy(policy, NULL);
	for (unsigned i = 0; i < 500; i++) {
		AUTO_FREE char *path = random_path(names, COUNT(names));

		matches += compare(policy, path, false);
	}
	assert_true(matches >= 150 && matches <= 850);
	assert_true(may(READ, TREE "/.env/bin/python"));
	assert_true(may("file-write-create", TREE "/node_modules/x/.env"));
	assert_false(
	    may(UNLINK, TREE "/.env") || may("file-link", TREE "/.env"));
	assert_true(may(UNLINK, TREE "/.vscode/settings.json"));
	policy_free(policy);
}

static char *
random_list(bool exceptions)
{
	static const char *const parts[] = { "a", "B", "*", "?", "**", "a*",
		"*.x", "[ab]", "[!a]", "[a-c]*", "[]^-]", "[!]-]",
		"[[:digit:]]", "\\*", "\\[", "a.x", "(a|b)", "a+", "\xc3\xa9",
		"??", "\\\\" };
	static const char *const starts[] = { "", "", "", "./", "**/", "~/*/",
		"//home/**/" };
	AUTO_STRINGS struct strings lines = { 0 };

	for (unsigned n = 1 + chance() % 6; n > 0; n--) {
		const char *kind = chance() % 3 == 0 ? "guard: " : "";
		const char *sign = exceptions && chance() % 3 == 0 ? "!" : "";
		const char *start = PICK(starts), *first = PICK(parts);
		const bool two = chance() % 3 == 0 || *start == '/';
		const char *second = two ? PICK(parts) : "";

		/* These would match the tree itself. */
		if (*start == '/' || equal(first, "**"))
			first = "a";
		strings_addf(&lines, "%s%s%s%s%s%s%s", kind, sign, start, first,
		    two ? "/" : "", second, chance() % 4 == 0 ? "/" : "");
	}
	return strings_join(&lines, "\n");
}

TEST(random_lists_agree_with_the_matcher)
{
	static const char *const names[] = { "a", "A", "b", "c", "ab", "a.x",
		"aax", "]", "^", "-", ".a", "_", "7", "*", "[", "(a|b)", "a+",
		"\xc3\xa9", "\\" };
	unsigned matches = 0;

	for (unsigned round = 0; round < 200; round++) {
		AUTO_FREE char *one = random_list(round % 4 != 0);
		AUTO_FREE char *two = random_list(round % 4 != 0);
		struct policy *policy = policy_of(TREE, WORDS(one, two));

		use_policy(policy, NULL);
		for (unsigned i = 0; i < 40; i++) {
			AUTO_FREE char *path = random_path(names, COUNT(names));

			matches += compare(policy, path, round % 4 == 0);
		}
		policy_free(policy);
	}
	assert_true(matches >= 3000 && matches <= 29000);
}

TEST(a_grant_by_name_lifts_a_rule)
{
	struct policy *policy = policy_of(TREE, WORDS("*.env\n~/a*\n~/.ssh"));

	use_policy(policy, TREE "/x.env");
	assert_true(may(READ, TREE "/x.env") && may(READ, TREE "/plain"));
	assert_false(may(READ, TREE "/y.env"));
	policy_free(policy);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_view_is_all_that_is_allowed),
		cmocka_unit_test(what_the_default_leaves_open_is_closed),
		cmocka_unit_test(the_wall_opens_named_ports_only),
		cmocka_unit_test(pins_hold_their_files_and_the_folders_above),
		cmocka_unit_test(what_no_profile_can_hold_is_refused),
		cmocka_unit_test(a_branch_may_have_the_name_of_a_secret),
		cmocka_unit_test(the_shipped_list_agrees_with_the_matcher),
		cmocka_unit_test(random_lists_agree_with_the_matcher),
		cmocka_unit_test(a_grant_by_name_lifts_a_rule),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
