#include "access/acl/posix_acl.h"
#include "tests/unit/unit.h"

enum {
	YOU = 1000,
	RUNNER = 900,
	RUNNERS = 901,
	OTHER = 1001
};

static const struct ids ids = { YOU, RUNNER, RUNNERS };

static int
masked(const struct acl *acl, enum tag tag, uint32_t id)
{
	const int mask = acl_perms(acl, TAG_MASK, 0);

	return acl_perms(acl, tag, id) & (mask == -1 ? PERM_RWX : mask);
}

TEST(every_mode_takes_every_entry_and_comes_back)
{
	for (mode_t mode = 0; mode <= 0777; mode++) {
		for (unsigned perms = 0; perms <= PERM_RWX; perms++) {
			struct acl plain, acl;

			acl_of_mode(&plain, mode);
			acl = plain;
			acl_give(&acl, TAG_USER, RUNNER, perms);
			assert_int_equal(
			    acl_effective(&acl, RUNNER, RUNNERS), perms);
			assert_int_equal(masked(&acl, TAG_OWNING_GROUP, 0),
			    (mode >> 3) & PERM_RWX);
			acl_strip(&acl, &ids);

			/* Such a deny needs a mask, so its original is kept. */
			const bool kept =
			    perms == 0 && (mode & 070) == 0 && (mode & 07) != 0;

			assert_int_equal(acl_same(&acl, &plain), !kept);
		}
	}
}

TEST(a_wider_mask_gives_others_nothing)
{
	for (unsigned bits = 0; bits <= 0777; bits++) {
		struct acl acl;

		acl_of_mode(&acl, 0770);
		acl_put(&acl, TAG_USER, OTHER, bits);
		acl_put(&acl, TAG_MASK, 0, bits >> 3);

		const int other = masked(&acl, TAG_USER, OTHER);
		const int group = masked(&acl, TAG_OWNING_GROUP, 0);

		acl_give(&acl, TAG_USER, RUNNER, bits >> 6);
		assert_int_equal(masked(&acl, TAG_USER, OTHER), other);
		assert_int_equal(masked(&acl, TAG_OWNING_GROUP, 0), group);
	}
}

TEST(the_kernel_ignores_entries_under_an_empty_mask)
{
	struct acl acl;

	acl_of_mode(&acl, 0604);
	acl_put(&acl, TAG_USER, RUNNER, 0);
	acl_put(&acl, TAG_MASK, 0, 0);
	assert_int_equal(acl_effective(&acl, RUNNER, RUNNERS), PERM_R);
}

TEST(an_acl_that_is_not_ours_is_left_alone)
{
	struct acl acl, before;

	acl_of_mode(&acl, 0640);
	acl_put(&acl, TAG_USER, YOU, PERM_R);
	acl_put(&acl, TAG_MASK, 0, PERM_RWX);
	before = acl;
	acl_strip(&acl, &ids);
	acl_strip_default(&acl, &ids);
	assert_true(acl_same(&acl, &before));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_mode_takes_every_entry_and_comes_back),
		cmocka_unit_test(a_wider_mask_gives_others_nothing),
		cmocka_unit_test(
		    the_kernel_ignores_entries_under_an_empty_mask),
		cmocka_unit_test(an_acl_that_is_not_ours_is_left_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
