/* Telling what changed in a folder, and which name a file goes by. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "access/walk/node.h"
#include "access/watch/listing.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "tests/unit/unit.h"

static char top[] = "/tmp/listing_test.XXXXXX";

static int
folder_named(const char *name)
{
	AUTO_FREE char *path = path_join(top, name);

	assert_int_equal(mkdir(path, 0700), 0);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static void
save(int dir, const char *name)
{
	assert_int_equal(replace_file(dir, name, "", 0, 0600), 0);
}

TEST(arrivals_saves_and_departures_are_found)
{
	AUTO_CLOSE int dir = folder_named("changes");
	AUTO_TABLE struct table names = { 0 };
	struct changes changes = { 0 };

	save(dir, "same");
	save(dir, "saved");
	save(dir, "gone");
	assert_int_equal(listing_update(&names, dir, "/p", NULL), 0);
	save(dir, "saved");
	save(dir, "new\n\xc3\xa9");
	assert_int_equal(mkdirat(dir, "sub", 0700), 0);
	assert_int_equal(unlinkat(dir, "gone", 0), 0);
	assert_int_equal(listing_update(&names, dir, "/p", &changes), 0);
	assert_int_equal(changes.paths.count, 4);
	assert_true(table_get(&changes.kinds, "/p/saved") & CHANGE_RENAMED);
	assert_true(table_get(&changes.kinds, "/p/sub") & CHANGE_TREE);
	assert_int_equal(
	    table_get(&changes.kinds, "/p/new\n\xc3\xa9"), CHANGE_SEEN);
	assert_int_equal(table_get(&changes.kinds, "/p/gone"), CHANGE_SEEN);
	changes_free(&changes);
	assert_int_equal(listing_update(&names, dir, "/p", &changes), 0);
	assert_int_equal(changes.paths.count, 0);

	/* Now it may be a repository. */
	save(dir, "Head");
	assert_int_equal(listing_update(&names, dir, "/p", &changes), 0);
	assert_true(strings_has(&changes.paths, "/p/hooks"));
	changes_free(&changes);
}

TEST(only_some_files_are_followed)
{
	struct stat st = { .st_mode = S_IFREG | 0600, .st_uid = getuid() };

	assert_true(content_matters("key", &st));
	st.st_mode = S_IFREG | 0644;
	assert_false(content_matters("key", &st));
	assert_true(content_matters("CONFIG", &st));
	assert_true(content_matters("settings.local.json", &st));
}

TEST(letters_that_count_as_ascii_are_folded)
{
	assert_made(path_fold(".MCP.j\u017fon"), ".mcp.json");
	assert_made(path_fold("hoo\u212as/con\ufb01g"), "hooks/config");
	assert_made(path_fold(".\u00dfh/\u00c9\xff"), ".ssh/\u00c9\xff");
}

/* Where case counts, a hard link stands in for a second spelling. */
TEST(a_node_goes_by_any_spelling_that_leads_to_it)
{
	AUTO_NODE struct node folder = { .path = xstrdup(""),
		.fd = folder_named("names") };
	AUTO_NODE struct node node = NO_NODE;
	struct stat st;

	save(folder.fd, "CONFIG");
	assert_int_equal(node_open(&node, &folder, "CONFIG"), 0);
	if (fstatat(folder.fd, "config", &st, 0) == -1) {
		assert_false(node_is(&node, "config"));
		assert_int_equal(
		    linkat(folder.fd, "CONFIG", folder.fd, "config", 0), 0);
	}
	assert_true(node_is(&node, "config"));
	assert_false(node_is(&node, "hooks"));
}

static char *
identity_of(const struct node *folder, const char *name)
{
	AUTO_NODE struct node node = NO_NODE;

	assert_int_equal(node_open(&node, folder, name), 0);
	return node_identity(&node);
}

TEST(a_file_keeps_its_identity_when_backdated_closed_and_renamed)
{
	const struct timespec times[] = { { .tv_sec = 1 }, { .tv_sec = 1 } };
	AUTO_NODE struct node folder = { .path = xstrdup(""),
		.fd = folder_named("identity") };

	save(folder.fd, "old");

	AUTO_FREE char *first = identity_of(&folder, "old");

	assert_int_equal(utimensat(folder.fd, "old", times, 0), 0);
	assert_int_equal(fchmodat(folder.fd, "old", 0, 0), 0);
	assert_int_equal(renameat(folder.fd, "old", folder.fd, "new"), 0);
	assert_made(identity_of(&folder, "new"), first);
	save(folder.fd, "new");

	AUTO_FREE char *second = identity_of(&folder, "new");

	assert_string_not_equal(first, second);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arrivals_saves_and_departures_are_found),
		cmocka_unit_test(only_some_files_are_followed),
		cmocka_unit_test(letters_that_count_as_ascii_are_folded),
		cmocka_unit_test(a_node_goes_by_any_spelling_that_leads_to_it),
		cmocka_unit_test(
		    a_file_keeps_its_identity_when_backdated_closed_and_renamed),
	};

	if (mkdtemp(top) == NULL)
		return 1;

	const int failed = cmocka_run_group_tests(tests, NULL, NULL);

	return run(WORDS("rm", "-rf", top), NULL) != 0 || failed != 0;
}
