#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/git_paths.h"
#include "access/undo/versions.h"
#include "base/file.h"
#include "tests/unit/unit.h"

static char path[] = "/tmp/versions_test.XXXXXX";
static int folder;

static int
make_folder(void **state)
{
	(void)state;
	folder = mkdtemp(path) != NULL ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	return folder == -1 ? -1 : 0;
}

static int
remove_folder(void **state)
{
	(void)state;
	unlinkat(folder, "list", 0);
	return rmdir(path);
}

static void
add(struct versions *list, const struct version *items, size_t count)
{
	struct version *copy = xcalloc(count, sizeof(*copy));

	memcpy(copy, items, count * sizeof(*copy));
	versions_add(list, copy, count);
}

static struct versions
round_trip(const struct version *items, size_t count)
{
	struct versions list = { .save = 9, .last_copy = 3 };

	add(&list, items, count);
	assert_int_equal(versions_write(&list, folder), 0);
	versions_free(&list);
	assert_int_equal(versions_load(&list, folder), 0);
	return list;
}

TEST(any_name_and_time_survive_the_list)
{
	static const char name[] = " a\nb\\x41\xff\033 ";
	const struct version item = { .path = name,
		.from = 1,
		.copy = 3,
		.mtime = -5,
		.stamp = UINT64_MAX,
		.mode = S_IFREG | 0751 };
	struct versions list = round_trip(&item, 1);

	assert_int_equal(list.count, 1);
	assert_int_equal(list.save, 9);
	assert_string_equal(list.items->path, name);
	assert_true(list.items->mtime == -5 && list.items->stamp == UINT64_MAX);
	assert_true(same_version(list.items, &item));
	versions_free(&list);
}

TEST(a_save_has_the_version_of_its_time)
{
	const struct version items[] = { { .path = "a", .from = 5, .copy = 2 },
		{ .path = "b", .from = 1 },
		{ .path = "a", .from = 2, .until = 4, .copy = 1 } };
	struct versions list = round_trip(items, COUNT(items));
	const struct history history = history_of(&list, "a");

	assert_null(version_at(history, 1));
	assert_int_equal(version_at(history, 3)->copy, 1);
	assert_null(version_at(history, 4));
	assert_int_equal(version_at(history, 9)->copy, 2);
	assert_int_equal(history_of(&list, "aa").count, 0);
	versions_free(&list);
}

TEST(new_versions_go_before_between_and_after_the_old)
{
	const struct version old[] = { { .path = "d", .from = 1 },
		{ .path = "b", .from = 1, .until = 2 } };
	const struct version more[] = { { .path = "e", .from = 2 },
		{ .path = "b", .from = 2 }, { .path = "a", .from = 2 } };
	struct versions list = round_trip(old, COUNT(old));

	add(&list, more, COUNT(more));
	assert_int_equal(list.count, 5);
	for (size_t i = 0; i < list.count; i++) {
		assert_int_equal(*list.items[i].path, "abbde"[i]);
		assert_int_equal(list.items[i].from, "21212"[i] - '0');
	}
	versions_free(&list);
}

static int
load_text(const char *text, size_t length)
{
	struct versions list;

	assert_int_equal(replace_file(folder, "list", text, length, 0600), 0);

	const int error = versions_load(&list, folder) == 0 ? 0 : errno;

	versions_free(&list);
	return error;
}

TEST(a_list_that_is_cut_short_or_newer_is_refused)
{
	char text[] = "claude-safe undo 1 1 1 2 lines\n"
		      "1 0 0 40755 0 0 0 1 0 0 \n"
		      "1 0 1 100644 0 0 0 2 7 0 name\n";

	assert_int_equal(load_text(text, strlen(text)), 0);
	for (size_t length = 0; length < strlen(text); length++)
		assert_int_equal(load_text(text, length), EILSEQ);
	*strchr(text, '1') = '2';
	assert_int_equal(load_text(text, strlen(text)), EILSEQ);
}

TEST(a_branch_may_be_named_like_a_part_of_git)
{
	assert_true(is_git_object("lib/.git/objects/pack/a.pack"));
	assert_true(is_git_index("/home/a/p/.git/worktrees/w/index"));
	assert_true(is_git_head(".git/modules/m/HEAD"));
	assert_false(is_git_object(".git/refs/heads/objects/x"));
	assert_false(is_git_index(".git/refs/heads/index"));
	assert_false(is_git_head(".git/logs/HEAD"));
	assert_false(is_git_object("src/objects/x"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_name_and_time_survive_the_list),
		cmocka_unit_test(a_save_has_the_version_of_its_time),
		cmocka_unit_test(
		    new_versions_go_before_between_and_after_the_old),
		cmocka_unit_test(a_list_that_is_cut_short_or_newer_is_refused),
		cmocka_unit_test(a_branch_may_be_named_like_a_part_of_git),
	};

	return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
