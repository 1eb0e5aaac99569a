#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <string.h>

#include "base/linux/subids.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/linux/mapping.h"
#include "installer/journal.h"
#include "installer/linux/ranges.h"
#include "installer/root.h"

#define FIRST_ID 100000
/* Each try may be a question to a directory server. */
#define TRIES_MAX 256

static bool
uid_is_taken(uint32_t id)
{
	return getpwuid(id) != NULL;
}

static bool
gid_is_taken(uint32_t id)
{
	return getgrgid(id) != NULL;
}

static bool
is_within(uint64_t first, uint32_t id)
{
	return id >= first && id - first < RANGE_SIZE;
}

/*
 * Whoever has a range can act as any id in it, so it must hold no account. Your
 * own ids are checked apart, since a directory server need not list its
 * accounts.
 */
static bool
holds_an_account(uint64_t first)
{
	bool held =
	    is_within(first, you()->uid) || is_within(first, you()->gid);

	setpwent();
	for (const struct passwd *user; !held && (user = getpwent()) != NULL;)
		held = is_within(first, user->pw_uid);
	endpwent();
	setgrent();
	for (const struct group *group; !held && (group = getgrent()) != NULL;)
		held = is_within(first, group->gr_gid);
	endgrent();
	return held;
}

static uint64_t
above_all(const struct subids *ids)
{
	uint64_t first = FIRST_ID;

	for (size_t i = 0; i < ids->count; i++)
		if (ids->ranges[i].last >= first)
			first = (uint64_t)ids->ranges[i].last + 1;
	while (holds_an_account(first))
		first += RANGE_SIZE;
	return first;
}

static bool
add_range(const char *step, const char *file, const char *name, uid_t uid)
{
	AUTO_SUBIDS struct subids ids = subids_read(file, name, uid);

	if (subids_highest(&ids) != NULL)
		return true;

	const char *option =
	    equal(file, SUBUID) ? "--add-subuids" : "--add-subgids";
	const uint64_t first = above_all(&ids);
	AUTO_FREE char *range =
	    format("%" PRIu64 "-%" PRIu64, first, first + RANGE_SIZE - 1);

	if (first + RANGE_SIZE > UINT32_MAX) {
		say("%s has no room above its last range", file);
		return false;
	}
	journal_set_note(step, file, json_string(range));
	return as_root(WORDS("usermod", option, range, "--", name));
}

bool
ranges_add(const char *step, const char *name, uid_t uid)
{
	return add_range(step, SUBUID, name, uid) &&
	    add_range(step, SUBGID, name, uid);
}

/* Escapes a name, which sed would read as a pattern. */
static char *
literal(const char *name)
{
	AUTO_STRINGS struct strings parts = { 0 };

	for (; *name != '\0'; name++)
		strings_addf(&parts, "%s%c",
		    strchr("\\/.*[^$", *name) != NULL ? "\\" : "", *name);
	return strings_join(&parts, "");
}

/* We use sed, since usermod refuses while the account has a process running. */
static bool
remove_range(const char *step, const char *file, const char *name)
{
	AUTO_STRINGS struct strings ends = { 0 };
	uint64_t first;

	strings_split(&ends, json_string_value(journal_note(step, file)), "-");
	if (ends.count != 2 ||
	    !parse_number(ends.items[0], UINT32_MAX, &first) || !exists(file))
		return true;

	AUTO_FREE char *owner = literal(name);
	AUTO_FREE char *script =
	    format("/^%s:%" PRIu64 ":%d$/d", owner, first, RANGE_SIZE);

	return as_root(WORDS("sed", "-i", script, file));
}

bool
ranges_remove(const char *step, const char *name)
{
	return remove_range(step, SUBUID, name) &&
	    remove_range(step, SUBGID, name);
}

/*
 * Returns the highest free id of your range, or 0. It skips ids in another
 * person's range, since that person could act as your runner.
 */
static uint32_t
last_free(const char *file, bool (*is_taken)(uint32_t))
{
	AUTO_SUBIDS struct subids ids =
	    subids_read(file, you()->name, you()->uid);
	const struct id_range *range = subids_highest(&ids);

	if (range == NULL)
		return 0;
	for (uint32_t i = 0; i < TRIES_MAX && i <= range->last - range->first;
	     i++)
		if (!subids_hold(&ids, range->last - i, false) &&
		    !is_taken(range->last - i))
			return range->last - i;
	return 0;
}

bool
ranges_choose(uint32_t *uid, uint32_t *gid)
{
	if (!needs_mapping() || !have_uidmap())
		return false;

	const uint32_t user = last_free(SUBUID, uid_is_taken);
	const uint32_t group = last_free(SUBGID, gid_is_taken);

	if (user == 0 || group == 0)
		return false;
	*uid = user;
	*gid = group;
	return true;
}
