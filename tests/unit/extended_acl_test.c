/* Our entries, judged by a model of how macOS reads and inherits them. */
#include <string.h>
#include <unistd.h>

#include "access/acl/extended_acl.h"
#include "tests/unit/unit.h"

#define FILE_MODE (S_IFREG | 0644)
#define FOLDER_MODE (S_IFDIR | 0755)
#define RW (ACE_READ | ACE_WRITE)

static const struct uuids ids = { { { 1 } }, { { 2 } } };
static const struct uuid bob = { { 3 } };
static const struct uuid *const person = &ids.person,
				*const runner = &ids.runner;

struct file {
	const struct uuid *owner;
	mode_t mode;
	struct aces aces;
};

static bool
names(const struct ace *ace, const struct uuid *who)
{
	return memcmp(&ace->who, who, sizeof(*who)) == 0;
}

/* Deletion that no entry speaks of is up to the folder: taken as allowed. */
static bool
may(const struct file *file, const struct uuid *who, uint32_t wanted)
{
	const unsigned bits = file->owner == who ? file->mode >> 6 : file->mode;
	uint32_t left = wanted;

	for (size_t i = 0; i < file->aces.count && left != 0; i++) {
		const struct ace *ace = &file->aces.entries[i];

		if ((ace->flags & ACE_ONLY_INHERIT) ||
		    !(names(ace, who) || names(ace, &uuid_everyone) ||
			(file->owner == who && names(ace, &uuid_owner))))
			continue;
		if ((ace->flags & ACE_KIND) == ACE_ALLOW)
			left &= ~ace->rights;
		else if (ace->rights & wanted)
			return false;
	}
	return (!(left & (ACE_WRITE_SECURITY | ACE_CHANGE_OWNER)) ||
		   file->owner == who) &&
	    (!(left & ACE_READ) || (bits & R_OK)) &&
	    (!(left & (ACE_WRITE | ACE_DELETE_CHILD)) || (bits & W_OK)) &&
	    (!(left & ACE_EXECUTE) || (bits & X_OK));
}

static struct file
born(const struct file *folder, const struct uuid *owner, mode_t mode)
{
	struct file file = { owner, mode };

	for (size_t i = 0; i < folder->aces.count; i++) {
		struct ace ace = folder->aces.entries[i];

		if (!(ace.flags &
			(S_ISDIR(mode) ? ACE_TO_FOLDERS : ACE_TO_FILES)))
			continue;
		ace.flags &=
		    S_ISDIR(mode) ? ~(uint32_t)ACE_ONLY_INHERIT : ACE_KIND;
		ace.flags |= ACE_INHERITED;
		file.aces.entries[file.aces.count++] = ace;
	}
	return file;
}

static void
wish(struct file *file, enum access self, enum access inherit)
{
	assert_true(aces_plan(&file->aces, &ids, file->mode,
	    (struct wish){ self, inherit, .pinned = self != ACCESS_WRITE }));
}

static struct file
yours(mode_t mode, enum access self, enum access inherit)
{
	struct file file = { person, mode };

	wish(&file, self, inherit);
	return file;
}

TEST(each_state_reads_back_and_is_stable)
{
	static const enum access selves[] = { ACCESS_NONE, ACCESS_DENY,
		ACCESS_TRAVERSE, ACCESS_READ, ACCESS_WRITE };
	static const enum access inherits[] = { ACCESS_NONE, ACCESS_PENDING,
		ACCESS_READ, ACCESS_WRITE };

	for (size_t i = 0; i < 5; i++)
		for (size_t j = 0; j < 4; j++) {
			const struct file once =
			    yours(FOLDER_MODE, selves[i], inherits[j]);
			struct file twice = once;

			assert_int_equal(
			    aces_entry(&once.aces, &ids), selves[i]);
			assert_int_equal(
			    aces_inherit(&once.aces, &ids), inherits[j]);
			wish(&twice, selves[i], inherits[j]);
			assert_true(aces_same(&once.aces, &twice.aces));
			assert_false(may(&once, runner, ACE_WRITE_SECURITY));
			assert_false(may(&once, runner, ACE_CHANGE_OWNER));
			wish(&twice, ACCESS_NONE, ACCESS_NONE);
			assert_int_equal(twice.aces.count, 0);
		}
}

TEST(the_runner_never_gets_more_than_the_owner)
{
	for (mode_t bits = 0; bits < 8; bits++) {
		const struct file file = yours(
		    (mode_t)(S_IFREG | bits << 6), ACCESS_WRITE, ACCESS_NONE);

		assert_int_equal(
		    aces_effective(&file.aces, runner, file.mode, false), bits);
		assert_int_equal(
		    may(&file, runner, ACE_WRITE), (bits & W_OK) != 0);
		assert_false(may(&file, &bob, ACE_READ));
	}
}

TEST(denied_and_guarded_files_stay_but_you_can_save_them)
{
	const struct file denied =
	    yours(S_IFREG | 0666, ACCESS_DENY, ACCESS_NONE);
	const struct file guarded =
	    yours(S_IFREG | 0666, ACCESS_READ, ACCESS_NONE);
	const struct file open = yours(FILE_MODE, ACCESS_WRITE, ACCESS_NONE);

	assert_false(may(&denied, runner, ACE_READ));
	assert_false(may(&denied, runner, ACE_WRITE));
	assert_false(may(&denied, runner, ACE_DELETE));
	assert_true(may(&denied, runner, ACE_READ_ATTRIBUTES));
	assert_true(may(&guarded, runner, ACE_READ));
	assert_false(may(&guarded, runner, ACE_WRITE));
	assert_false(may(&guarded, runner, ACE_APPEND));
	assert_false(may(&guarded, runner, ACE_DELETE));
	assert_true(may(&open, runner, RW | ACE_DELETE));
	assert_true(may(&denied, person, RW | ACE_DELETE));
	assert_true(may(&guarded, person, RW | ACE_DELETE));
}

TEST(a_held_folder_is_writable_but_stays)
{
	struct file git = { person, FOLDER_MODE };

	assert_true(aces_plan(&git.aces, &ids, git.mode,
	    (struct wish){ ACCESS_WRITE, ACCESS_READ, .pinned = true }));
	assert_int_equal(aces_entry(&git.aces, &ids), ACCESS_WRITE);
	assert_true(may(&git, runner, ACE_WRITE | ACE_DELETE_CHILD));
	assert_false(may(&git, runner, ACE_DELETE));
}

TEST(a_gate_can_only_be_passed)
{
	const struct file home =
	    yours(S_IFDIR | 0750, ACCESS_TRAVERSE, ACCESS_NONE);
	const struct file open_home =
	    yours(FOLDER_MODE, ACCESS_TRAVERSE, ACCESS_NONE);

	assert_true(may(&home, runner, ACE_EXECUTE));
	assert_false(may(&open_home, runner, ACE_READ));
	assert_int_equal(born(&home, person, FILE_MODE).aces.count, 0);
}

TEST(a_new_private_file_is_closed)
{
	const struct file project =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_WRITE);
	const struct file below = born(&project, person, FOLDER_MODE);
	const struct file key = born(&below, person, S_IFREG | 0600);
	const struct file text = born(&below, person, FILE_MODE);

	assert_true(may(&below, runner, RW | ACE_EXECUTE));
	assert_false(may(&key, runner, ACE_READ));
	assert_true(aces_private(&key.aces, &ids, key.mode));
	assert_true(may(&text, runner, ACE_READ));
	assert_false(aces_private(&text.aces, &ids, text.mode));
}

TEST(what_you_save_beside_a_denied_or_guarded_file_is_born_closed)
{
	const struct file secrets =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_PENDING);
	const struct file guards =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_READ);
	const struct file folder = born(&secrets, person, FOLDER_MODE);
	const struct file envrc = born(&guards, person, S_IFREG | 0666);
	struct file env = born(&secrets, person, FILE_MODE);

	assert_false(may(&env, runner, ACE_READ));
	assert_false(may(&folder, runner, ACE_EXECUTE));
	assert_int_equal(aces_entry(&env.aces, &ids), ACCESS_PENDING);
	assert_int_equal(aces_entry(&folder.aces, &ids), ACCESS_PENDING);
	assert_true(may(&envrc, runner, ACE_READ));
	assert_false(may(&envrc, runner, ACE_WRITE));
	assert_int_equal(aces_entry(&envrc.aces, &ids), ACCESS_READ);
	assert_true(aces_inherited(&env.aces, &ids));
	wish(&env, ACCESS_WRITE, ACCESS_NONE);
	assert_true(may(&env, runner, RW));
	assert_false(aces_inherited(&env.aces, &ids));
}

TEST(a_file_keeps_its_seal_until_it_is_opened)
{
	const struct file guards =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_READ);
	const struct file plain =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_WRITE);
	const struct file loose = born(&plain, person, S_IFREG | 0644);
	struct file saved = born(&guards, person, S_IFREG | 0644);

	assert_false(aces_sealed(&loose.aces, &ids));
	assert_true(aces_sealed(&saved.aces, &ids));
	assert_true(aces_plan(&saved.aces, &ids, saved.mode,
	    (struct wish){ .self = ACCESS_READ, .sealed = true }));
	assert_true(aces_sealed(&saved.aces, &ids));
	assert_false(may(&saved, runner, ACE_WRITE));
	wish(&saved, ACCESS_WRITE, ACCESS_NONE);
	assert_false(aces_sealed(&saved.aces, &ids));
}

TEST(a_held_file_is_closed_to_you_until_it_is_shared)
{
	const struct file plain =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_WRITE);
	struct file made = born(&plain, runner, S_IFREG | 0755);

	aces_hold(&made.aces, &ids);
	assert_true(aces_held(&made.aces, &ids));
	assert_false(may(&made, person, ACE_READ));
	assert_false(may(&made, person, ACE_EXECUTE));
	assert_true(may(&made, runner, RW));
	assert_true(aces_share(&made.aces, &ids, false));
	assert_false(aces_held(&made.aces, &ids));
	assert_true(may(&made, person, RW | ACE_CHANGE_OWNER));
}

TEST(a_folder_is_new_only_until_it_has_been_looked_at)
{
	for (enum access inherit = ACCESS_PENDING; inherit <= ACCESS_WRITE;
	     inherit++) {
		if (inherit == ACCESS_TRAVERSE)
			continue;

		const struct file project =
		    yours(FOLDER_MODE, ACCESS_WRITE, inherit);
		struct file folder = born(&project, person, FOLDER_MODE);

		assert_true(aces_inherited(&folder.aces, &ids));
		wish(&folder, ACCESS_WRITE, inherit);
		assert_false(aces_inherited(&folder.aces, &ids));
		assert_int_equal(aces_entry(&folder.aces, &ids), ACCESS_WRITE);
	}
}

TEST(both_can_work_on_what_the_runner_makes)
{
	for (enum access inherit = ACCESS_PENDING; inherit <= ACCESS_WRITE;
	     inherit++) {
		if (inherit == ACCESS_TRAVERSE)
			continue;

		const struct file project =
		    yours(FOLDER_MODE, ACCESS_WRITE, inherit);
		const struct file folder =
		    born(&project, runner, S_IFDIR | 0700);
		const struct file file = born(&folder, runner, S_IFREG | 0600);
		const struct file script =
		    born(&folder, runner, S_IFREG | 0755);

		assert_true(
		    may(&folder, runner, RW | ACE_EXECUTE | ACE_DELETE_CHILD));
		assert_true(
		    may(&folder, person, RW | ACE_EXECUTE | ACE_DELETE_CHILD));
		assert_true(may(&file, runner, RW));
		assert_true(may(&file, person, RW));
		assert_false(may(&file, runner, ACE_EXECUTE));
		assert_true(may(&script, runner, ACE_EXECUTE));
		assert_false(may(&file, &bob, ACE_READ));
	}
}

TEST(other_entries_are_kept_and_keep_their_effect)
{
	const struct aces theirs = { 4, 1 << 17,
		{ { uuid_everyone, ACE_DENY, ACE_DELETE },
		    { uuid_everyone, ACE_ALLOW, RW },
		    { ids.person, ACE_ALLOW | ACE_TO_FILES, RW },
		    { uuid_everyone, ACE_DENY | ACE_INHERITED, ACE_APPEND } } };
	struct file file = { person, S_IFDIR | 0700, theirs };

	assert_false(aces_private(&file.aces, &ids, file.mode));
	wish(&file, ACCESS_DENY, ACCESS_NONE);
	assert_false(may(&file, runner, ACE_READ));
	assert_true(may(&file, &bob, RW));
	wish(&file, ACCESS_WRITE, ACCESS_PENDING);
	assert_true(may(&file, runner, RW));
	assert_false(may(&file, runner, ACE_APPEND));
	assert_false(may(&file, person, ACE_DELETE));
	wish(&file, ACCESS_NONE, ACCESS_NONE);
	assert_true(aces_same(&file.aces, &theirs));
}

TEST(a_full_acl_is_left_as_it_is)
{
	struct aces full = { ACES_MAX - 1 };

	for (size_t i = 0; i < full.count; i++)
		full.entries[i] = (struct ace){ bob, ACE_ALLOW, ACE_READ };

	struct aces aces = full;

	assert_false(
	    aces_plan(&aces, &ids, FILE_MODE, (struct wish){ ACCESS_READ }));
	assert_true(aces_same(&aces, &full));
	assert_true(
	    aces_plan(&aces, &ids, FILE_MODE, (struct wish){ ACCESS_DENY }));
}

TEST(a_tool_that_everyone_can_read_gets_no_entry)
{
	const struct wish tool = { ACCESS_READ, ACCESS_READ, .sparing = true };
	struct aces aces = { 0 };

	assert_true(aces_plan(&aces, &ids, FOLDER_MODE, tool));
	assert_int_equal(aces.count, 0);
	assert_true(aces_plan(&aces, &ids, S_IFDIR | 0700, tool));
	assert_int_equal(aces_entry(&aces, &ids), ACCESS_READ);
}

TEST(sharing_overrides_a_deny_and_is_done_once)
{
	struct file file = { runner, S_IFDIR | 0700,
		{ 1, 0, { { ids.person, ACE_DENY, RW } } } };

	assert_false(may(&file, person, ACE_READ));
	assert_true(aces_share(&file.aces, &ids, true));
	assert_true(aces_share(&file.aces, &ids, true));
	assert_true(may(&file, person, RW | ACE_EXECUTE));
	assert_int_equal(file.aces.count, 2);
}

static const uint32_t handed_down = ACE_ALLOW | ACE_TO_FILES | ACE_TO_FOLDERS;

TEST(an_inherited_entry_does_not_let_the_runner_undo_ours)
{
	const struct file folder = { runner, FOLDER_MODE,
		{ 1, 0,
		    { { uuid_everyone, handed_down,
			ACE_WRITE_SECURITY | ACE_CHANGE_OWNER } } } };

	for (enum access self = ACCESS_DENY; self <= ACCESS_WRITE; self++) {
		struct file file = born(&folder, person, FILE_MODE);

		assert_true(may(&file, runner, ACE_WRITE_SECURITY));
		wish(&file, self, ACCESS_NONE);
		assert_false(may(&file, runner, ACE_WRITE_SECURITY));
		assert_false(may(&file, runner, ACE_CHANGE_OWNER));
	}
}

TEST(a_copy_inherits_your_entries_but_not_the_sessions)
{
	struct file project = { person, FOLDER_MODE,
		{ 1, 0, { { bob, handed_down, ACE_READ } } } };

	wish(&project, ACCESS_WRITE, ACCESS_WRITE);

	const struct file made = born(&project, runner, FOLDER_MODE);
	struct file folder = made;

	folder.aces.entries[folder.aces.count++] =
	    (struct ace){ uuid_everyone, handed_down | ACE_INHERITED, RW };

	struct file copy = born(&folder, person, S_IFREG | 0600);

	assert_true(may(&copy, &bob, RW));
	assert_true(aces_private(&copy.aces, &ids, copy.mode));
	aces_weed(&folder.aces, &ids, &project.aces);
	assert_true(aces_same(&folder.aces, &made.aces));
	copy = born(&folder, person, S_IFREG | 0600);
	assert_true(may(&copy, &bob, ACE_READ));
	assert_false(may(&copy, &bob, ACE_WRITE));
	assert_false(may(&copy, runner, ACE_READ));
}

TEST(a_hold_with_an_entry_added_is_made_again)
{
	struct file made = { runner, FILE_MODE };

	aces_hold(&made.aces, &ids);
	made.aces.entries[made.aces.count++] =
	    (struct ace){ uuid_everyone, ACE_DENY, ACE_DELETE };
	assert_false(may(&made, person, ACE_DELETE));
	assert_false(aces_held(&made.aces, &ids));
	aces_hold(&made.aces, &ids);
	assert_true(aces_held(&made.aces, &ids));
	assert_true(may(&made, person, ACE_DELETE));
}

TEST(a_mode_of_0_closes_a_file_only_once_it_is_shut)
{
	const struct file project =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_PENDING);
	struct file file = born(&project, person, S_IFREG);

	file.aces.entries[file.aces.count++] =
	    (struct ace){ uuid_everyone, ACE_ALLOW, ACE_READ };
	assert_true(may(&file, person, ACE_READ));
	aces_shut(&file.aces);
	assert_false(may(&file, person, ACE_READ));
	assert_false(may(&file, &bob, ACE_READ));
	file.mode = FILE_MODE;
	assert_false(may(&file, runner, ACE_READ));
	assert_true(may(&file, person, RW));
}

TEST(between_sessions_a_folder_hands_down_nothing_of_ours)
{
	const struct aces theirs = { 1, 0, { { bob, handed_down, ACE_READ } } };
	struct file project = { person, FOLDER_MODE, theirs },
		    at_rest = project;

	wish(&at_rest, ACCESS_WRITE, ACCESS_NONE);
	wish(&project, ACCESS_WRITE, ACCESS_PENDING);

	struct file file = born(&project, person, S_IFREG | 0444);

	assert_true(may(&file, person, ACE_WRITE));
	assert_true(aces_hand_down(&project.aces, &ids, ACCESS_NONE));
	assert_true(aces_same(&project.aces, &at_rest.aces));
	file = born(&project, person, S_IFREG | 0444);
	assert_false(may(&file, person, ACE_WRITE));
	assert_int_equal(file.aces.count, 1);
}

TEST(a_folder_of_the_runners_hands_down_what_suits_it)
{
	const struct file project =
	    yours(FOLDER_MODE, ACCESS_WRITE, ACCESS_WRITE);
	struct file folder = born(&project, runner, S_IFDIR | 0700);

	for (enum access access = ACCESS_PENDING; access <= ACCESS_WRITE;
	     access++) {
		if (access == ACCESS_TRAVERSE)
			continue;
		assert_true(aces_hand_down(&folder.aces, &ids, access));

		const struct file saved = born(&folder, person, FILE_MODE);
		const struct file made = born(&folder, runner, FILE_MODE);

		assert_int_equal(aces_inherit(&folder.aces, &ids), access);
		assert_int_equal(
		    may(&saved, runner, ACE_READ), access != ACCESS_PENDING);
		assert_true(may(&made, runner, RW));
		assert_true(may(&made, person, RW | ACE_CHANGE_OWNER));
		assert_true(may(&folder, person, RW | ACE_CHANGE_OWNER));
	}
	assert_true(aces_hand_down(&folder.aces, &ids, ACCESS_NONE));
	assert_int_equal(born(&folder, person, FILE_MODE).aces.count, 0);
	assert_int_equal(born(&folder, person, FOLDER_MODE).aces.count, 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_state_reads_back_and_is_stable),
		cmocka_unit_test(the_runner_never_gets_more_than_the_owner),
		cmocka_unit_test(
		    denied_and_guarded_files_stay_but_you_can_save_them),
		cmocka_unit_test(a_held_folder_is_writable_but_stays),
		cmocka_unit_test(a_gate_can_only_be_passed),
		cmocka_unit_test(a_new_private_file_is_closed),
		cmocka_unit_test(
		    what_you_save_beside_a_denied_or_guarded_file_is_born_closed),
		cmocka_unit_test(
		    a_folder_is_new_only_until_it_has_been_looked_at),
		cmocka_unit_test(a_file_keeps_its_seal_until_it_is_opened),
		cmocka_unit_test(
		    a_held_file_is_closed_to_you_until_it_is_shared),
		cmocka_unit_test(both_can_work_on_what_the_runner_makes),
		cmocka_unit_test(other_entries_are_kept_and_keep_their_effect),
		cmocka_unit_test(a_full_acl_is_left_as_it_is),
		cmocka_unit_test(a_tool_that_everyone_can_read_gets_no_entry),
		cmocka_unit_test(sharing_overrides_a_deny_and_is_done_once),
		cmocka_unit_test(
		    an_inherited_entry_does_not_let_the_runner_undo_ours),
		cmocka_unit_test(
		    a_copy_inherits_your_entries_but_not_the_sessions),
		cmocka_unit_test(a_hold_with_an_entry_added_is_made_again),
		cmocka_unit_test(
		    a_mode_of_0_closes_a_file_only_once_it_is_shut),
		cmocka_unit_test(
		    between_sessions_a_folder_hands_down_nothing_of_ours),
		cmocka_unit_test(
		    a_folder_of_the_runners_hands_down_what_suits_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
