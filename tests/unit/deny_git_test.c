/* The matcher, and the ignore files, against git on seeded random rules. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/run.h"
#include "sync/ignore_block.h"
#include "tests/unit/policy.h"

#define ROUNDS 200

static char root[] = "/tmp/deny-git.XXXXXX";
static struct strings paths; /* those of folders end in "d" or "D" */
static struct run_options in_root = { .folder = root };

static size_t
pick(size_t count)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(seed >> 33) % count;
}

static bool
is_folder(const char *path)
{
	return ends_with(path, "d") || ends_with(path, "D");
}

static void
make_tree(const char *folder, int depth)
{
	static const char *const names[] = { "a", "B", ".a", "a.b", "a b",
		"[a]", "d", "aD", "b.d" };

	for (size_t i = 0; i < COUNT(names); i++) {
		AUTO_FREE char *path = path_join(folder, names[i]);
		AUTO_FREE char *full = path_join(root, path);

		strings_add(&paths, path);
		if (!is_folder(path))
			continue;
		assert_int_equal(mkdir(full, 0700), 0);
		if (depth > 0)
			make_tree(path, depth - 1);
	}
}

/* git spells the top of the project "/", and we "./". */
static void
add_rule(struct strings *ours, struct strings *gits)
{
	static const char *const parts[] = { "a", "b", "d", "D", "ad", "*", "*",
		"**", "**", "?", "*d", "a*", "*.*", ".*", "?.?", "[ab]",
		"[!a]*", "[a-d]", "[[:alpha:]]d", "\\[a\\]", "a b", "*a*",
		"b.d" };
	AUTO_STRINGS struct strings names = { 0 };
	const char *bang = pick(3) == 0 ? "!" : "";
	const char *slash = pick(4) == 0 ? "/" : "";
	const bool top = pick(4) == 0;

	for (size_t count = 1 + pick(2) * pick(4); count > 0; count--)
		strings_add(&names, parts[pick(COUNT(parts))]);

	AUTO_FREE char *body = strings_join(&names, "/");

	strings_addf(ours, "%s%s%s%s", bang, top ? "./" : "", body, slash);
	strings_addf(gits, "%s%s%s%s", bang, top ? "/" : "", body, slash);
}

static bool
denied(const struct policy *policy, const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *full = path_join(root, path);

	return (*parent != '\0' && denied(policy, parent)) ||
	    policy_match(policy, RULE_DENY, full, is_folder(path)) != NULL;
}

static void
compare(const struct policy *policy, const char *gitignore)
{
	AUTO_CLOSE int dir = open(root, O_RDONLY | O_CLOEXEC);
	AUTO_CLOSE int file =
	    openat(dir, ".gitignore", O_WRONLY | O_CREAT | O_TRUNC, 0600);
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_STRINGS struct strings ignored = { 0 };
	AUTO_FREE char *output = NULL;

	assert_int_equal(write_all(file, gitignore, strlen(gitignore)), 0);
	strings_add_all(&argv,
	    WORDS("git", "-c", "core.ignoreCase=true", "check-ignore",
		"--no-index"));
	strings_add_all(&argv, strings_words(&paths));
	assert_true(
	    capture(strings_words(&argv), &in_root, &output, NULL) <= 1);
	strings_split(&ignored, output, "\n");
	for (size_t i = 0; i < paths.count; i++)
		if (denied(policy, paths.items[i]) !=
		    strings_has(&ignored, paths.items[i]))
			fail_msg("git disagrees on %s under\n%s",
			    paths.items[i], gitignore);
}

TEST(git_agrees)
{
	in_root.environment = WORDS("GIT_CONFIG_NOSYSTEM=1");
	assert_non_null(mkdtemp(root));
	assert_int_equal(run(WORDS("git", "init", "-q"), &in_root), 0);
	make_tree("", 3);
	for (int round = 0; round < ROUNDS; round++) {
		AUTO_STRINGS struct strings ours = { 0 };
		AUTO_STRINGS struct strings gits = { 0 };
		unsigned line;

		for (size_t count = 1 + pick(6); count > 0; count--)
			add_rule(&ours, &gits);

		AUTO_FREE char *list = strings_join(&ours, "\n");
		AUTO_FREE char *same = strings_join(&gits, "\n");
		struct policy *policy = policy_of(root, WORDS(list));
		AUTO_FREE char *block =
		    ignore_block_update("", policy, true, &line);

		compare(policy, same);
		compare(policy, block);
		policy_free(policy);
	}
	assert_int_equal(run(WORDS("rm", "-rf", root), NULL), 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(git_agrees),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
