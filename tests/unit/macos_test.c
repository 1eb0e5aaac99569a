/* The output of macOS's tools, and the account plan against a pretend dscl. */
#include <stdlib.h>
#include <string.h>

#include "base/state.h"
#include "checks/macos.h"
#include "installer/directory.h"
#include "tests/unit/unit.h"

#define STATUS "System Integrity Protection status: "
#define USER "/Users/_claude-runner"
#define GROUP "/Groups/_claude-runner"

static const struct account account = { "_claude-runner",
	"/private/var/_claude-runner", "claude-safe runner of uid 501", 452 };

/* Records by path. Change number `failing' ends with `failure' instead. */
static struct {
	json_t *records;
	unsigned changes, failing;
	int failure;
	unsigned authority_after; /* this change gives the user one */
} fake;

static void
reset(unsigned failing, int failure)
{
	json_decref(fake.records);
	fake.records = json_object();
	fake.changes = 0;
	fake.failing = failing;
	fake.failure = failure;
	fake.authority_after = 0;
}

static int
show(const char *const *argv, char **output)
{
	json_t *record = json_object_get(fake.records, argv[3]), *value;
	AUTO_STRINGS struct strings lines = { 0 };
	const char *key;

	if (equal(argv[2], "-list")) {
		*output = xstrdup(equal(argv[3], "/Users")
			? "nobody      -2\n_other      450\nodd 452     1452\nalice       501\n"
			: "nogroup     -1\n_another\t\t451\nstaff       20\n");
		return 0;
	}
	json_object_foreach(record, key, value)
		strings_addf(&lines, "%s%s:%s %s",
		    equal(key, "IsHidden") ? "dsAttrTypeNative:" : "", key,
		    strchr(json_string_value(value), ' ') != NULL ? "\n" : "",
		    json_string_value(value));
	*output = strings_join(&lines, "\n");
	return record != NULL ? 0 : 56;
}

static int
dscl(const char *const *argv, char **output)
{
	if (output != NULL)
		return show(argv, output);
	if (++fake.changes == fake.failing)
		return fake.failure;
	if (equal(argv[0], "dseditgroup"))
		json_put(json_object_at(fake.records, GROUP), "PrimaryGroupID",
		    json_string(argv[4]));
	else if (equal(argv[2], "-delete") && argv[4] == NULL)
		return json_object_del(fake.records, argv[3]) == 0 ? 0 : 185;
	else if (equal(argv[2], "-delete"))
		json_object_del(json_object_at(fake.records, argv[3]), argv[4]);
	else if (argv[4] == NULL)
		json_put(fake.records, argv[3], json_object());
	else
		json_put(json_object_at(fake.records, argv[3]), argv[4],
		    json_string(argv[5]));
	if (fake.changes == fake.authority_after)
		json_put(json_object_at(fake.records, USER),
		    "AuthenticationAuthority", json_string(";Kerberosv5;"));
	return 0;
}

static const char *
stored(const char *path, const char *attribute)
{
	return json_string_value(
	    json_object_get(json_object_get(fake.records, path), attribute));
}

static enum verdict
sip(const char *output)
{
	AUTO_FINDING struct finding found = sip_finding(output);

	return found.verdict;
}

TEST(only_plainly_enabled_sip_passes)
{
	assert_int_equal(sip(STATUS "enabled.\n"), PASS);
	assert_int_equal(sip(STATUS "disabled.\n"), FAIL);
	assert_int_equal(sip(STATUS "enabled (Custom Configuration).\n"), FAIL);
	assert_int_equal(sip(STATUS "enabled (Apple Internal).\n"), FAIL);
	assert_int_equal(
	    sip(STATUS
		"unknown (Custom Configuration).\n\nConfiguration:\n\tKext Signing: enabled\n"),
	    FAIL);
	assert_int_equal(sip("enabled.\n"), FAIL);
	assert_int_equal(sip(""), FAIL);
}

TEST(attributes_are_read_in_each_form)
{
	static const char record[] =
	    "dsAttrTypeNative:IsHidden: 1\nPasswordPolicyOptions: x\nPassword: *\n"
	    "RealName:\n UniqueID: 0 is my name\nRecordName: one two\nUniqueID: -2\n";

	assert_made(dscl_value(record, "IsHidden"), "1");
	assert_made(dscl_value(record, "RealName"), "UniqueID: 0 is my name");
	assert_made(dscl_value(record, "RecordName"), "one two");
	assert_made(dscl_value(record, "UniqueID"), "-2");
	assert_null(dscl_value(record, "Name"));
	assert_true(dscl_locked(record));
	assert_false(dscl_locked("Password: ********\n"));
	assert_false(dscl_locked(
	    "AuthenticationAuthority: ;ShadowHash;\nPassword: *\n"));
	assert_false(dscl_locked(""));
}

TEST(groups_and_folders_are_told_apart)
{
	assert_true(is_implicit_group("localaccounts"));
	assert_true(is_implicit_group("com.apple.sharepoint.group.2"));
	assert_false(is_implicit_group("staff"));
	assert_false(is_implicit_group("com.apple.access_ssh"));
	assert_true(is_tcc_guarded("/Users/a b/Documents", "/Users/a b"));
	assert_true(
	    is_tcc_guarded("/Users/a/Library/Mobile Documents/x", "/Users/a"));
	assert_true(is_tcc_guarded("/Volumes/Stick/x", "/Users/a"));
	assert_false(is_tcc_guarded("/Users/a/Documents2", "/Users/a"));
	assert_false(is_tcc_guarded("/Users/a/src/Desktop", "/Users/a"));
}

TEST(the_id_is_free_among_users_and_groups)
{
	assert_int_equal(directory_free_id(dscl), 452);
}

TEST(the_account_is_made_once_and_removed_whole)
{
	reset(0, 0);
	assert_false(directory_settled(dscl, &account));
	assert_true(directory_create(dscl, &account));
	assert_string_equal(stored(USER, "UniqueID"), "452");
	assert_string_equal(stored(USER, "PrimaryGroupID"), "452");
	assert_string_equal(stored(GROUP, "PrimaryGroupID"), "452");
	assert_string_equal(stored(USER, "IsHidden"), "1");
	assert_string_equal(stored(USER, "Password"), "*");
	assert_string_equal(stored(USER, "UserShell"), "/usr/bin/false");
	fake.changes = 0;
	assert_true(directory_settled(dscl, &account));
	assert_true(directory_create(dscl, &account));
	assert_int_equal(fake.changes, 0);
	assert_int_equal(directory_delete(dscl, account.name), REMOVED);
	assert_int_equal(json_object_size(fake.records), 0);
	assert_int_equal(directory_delete(dscl, account.name), REMOVED);
}

TEST(creation_resumes_from_any_failure)
{
	for (unsigned failing = 1; failing <= 9; failing++) {
		reset(failing, 1);
		assert_false(directory_create(dscl, &account));
		assert_null(stored(USER, "RealName"));
		assert_true(directory_create(dscl, &account));
		assert_true(directory_settled(dscl, &account));
		assert_int_equal(fake.changes, 10);
	}
}

TEST(a_transient_failure_is_tried_again)
{
	reset(3, 140);
	assert_true(directory_create(dscl, &account));
	assert_true(directory_settled(dscl, &account));
}

TEST(a_password_and_staff_are_taken_away)
{
	reset(0, 0);
	assert_true(directory_create(dscl, &account));
	json_put(json_object_at(fake.records, USER), "AuthenticationAuthority",
	    json_string(";ShadowHash;"));
	assert_false(directory_settled(dscl, &account));
	json_put(json_object_at(fake.records, USER), "PrimaryGroupID",
	    json_string("20"));
	assert_true(directory_create(dscl, &account));
	assert_null(stored(USER, "AuthenticationAuthority"));
	assert_string_equal(stored(USER, "PrimaryGroupID"), "452");
}

TEST(an_authority_that_macos_adds_is_taken_away)
{
	for (unsigned change = 2; change <= 9; change++) {
		reset(0, 0);
		fake.authority_after = change;
		assert_true(directory_create(dscl, &account));
		assert_true(directory_settled(dscl, &account));
	}
}

TEST(a_refused_deletion_leaves_a_whole_account)
{
	reset(10, 40);
	assert_true(directory_create(dscl, &account));
	assert_int_equal(directory_delete(dscl, account.name), REMOVAL_REFUSED);
	assert_true(directory_settled(dscl, &account));
	assert_non_null(stored(GROUP, "PrimaryGroupID"));
	fake.failing = fake.changes + 1;
	fake.failure = 1;
	assert_int_equal(directory_delete(dscl, account.name), REMOVAL_FAILED);
	assert_int_equal(directory_delete(dscl, account.name), REMOVED);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_plainly_enabled_sip_passes),
		cmocka_unit_test(attributes_are_read_in_each_form),
		cmocka_unit_test(groups_and_folders_are_told_apart),
		cmocka_unit_test(the_id_is_free_among_users_and_groups),
		cmocka_unit_test(the_account_is_made_once_and_removed_whole),
		cmocka_unit_test(creation_resumes_from_any_failure),
		cmocka_unit_test(a_transient_failure_is_tried_again),
		cmocka_unit_test(a_password_and_staff_are_taken_away),
		cmocka_unit_test(an_authority_that_macos_adds_is_taken_away),
		cmocka_unit_test(a_refused_deletion_leaves_a_whole_account),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
