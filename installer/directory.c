#include <time.h>

#include "base/say.h"
#include "checks/macos.h"
#include "installer/directory.h"

/*
 * macOS keeps these ids for role accounts. One of its upgrades overwrote
 * accounts with lower ids.
 */
#define FIRST_ID 450
#define LAST_ID 499
#define AUTHORITY "AuthenticationAuthority"
#define TRIES 10
#define PAUSE_NS 500000000

/* The low bytes of Directory Services' errors. */
enum {
	NOT_PERMITTED = 40,
	NO_RECORD = 56,
	KILLED = 137,
	TRANSIENT = 140,
	NO_NODE = 185
};

static int
persist(directory_fn *execute, const char *const *argv, char **output)
{
	for (unsigned tries = 1;; tries++) {
		const int status = execute(argv, output);

		if ((status != TRANSIENT && status != KILLED) || tries == TRIES)
			return status;
		if (output != NULL)
			free_pointer(output);
		nanosleep(&(struct timespec){ 0, PAUSE_NS }, NULL);
	}
}

static bool
is_missing(int status)
{
	return status == NO_RECORD || status == NO_NODE;
}

static bool
change(directory_fn *execute, const char *const *argv)
{
	const int status = persist(execute, argv, NULL);
	AUTO_FREE char *command = words_join(argv, " ");

	if (status != 0)
		say("failed with status %d: %s", status, command);
	return status == 0;
}

/* A line is a name and a number, which may be negative. */
static void
add_ids(directory_fn *execute, const char *kind, const char *attribute,
    struct strings *ids)
{
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_FREE char *list = NULL;

	if (persist(execute, WORDS("dscl", ".", "-list", kind, attribute),
		&list) != 0)
		die("dscl cannot list %s", kind);
	strings_split(&lines, list, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		AUTO_STRINGS struct strings words = { 0 };

		strings_split(&words, lines.items[i], " \t");
		if (words.count > 1)
			strings_add(ids, words.items[words.count - 1]);
	}
}

unsigned
directory_free_id(directory_fn *execute)
{
	AUTO_STRINGS struct strings taken = { 0 };

	add_ids(execute, "/Users", "UniqueID", &taken);
	add_ids(execute, "/Groups", "PrimaryGroupID", &taken);
	for (unsigned id = FIRST_ID; id <= LAST_ID; id++) {
		AUTO_FREE char *number = format("%u", id);

		if (!strings_has(&taken, number))
			return id;
	}
	return 0;
}

char *
directory_read(directory_fn *execute, const char *kind, const char *name)
{
	AUTO_FREE char *path = format("%s/%s", kind, name);
	AUTO_FREE char *record = NULL;
	const int status =
	    persist(execute, WORDS("dscl", ".", "-read", path), &record);

	if (status != 0 && !is_missing(status))
		die("dscl cannot read %s: status %d", path, status);
	return status == 0 ? xstrdup(record) : NULL;
}

/*
 * Adds each attribute that differs, and its value. Writing a uid or a home
 * again would raise a dialog. The comment is last, since it marks the account
 * as your runner.
 */
static void
plan_user(
    const char *record, const struct account *account, struct strings *pairs)
{
	AUTO_FREE char *id = format("%u", account->id);
	const char *const wanted[][2] = { { "Password", "*" },
		{ "UserShell", "/usr/bin/false" }, { "IsHidden", "1" },
		{ "PrimaryGroupID", id }, { "NFSHomeDirectory", account->home },
		{ "UniqueID", id }, { "RealName", account->comment } };

	for (size_t i = 0; i < COUNT(wanted); i++) {
		AUTO_FREE char *value = dscl_value(record, wanted[i][0]);

		if (value == NULL || !equal(value, wanted[i][1]))
			strings_add_all(
			    pairs, WORDS(wanted[i][0], wanted[i][1]));
	}
}

bool
directory_settled(directory_fn *execute, const struct account *account)
{
	AUTO_FREE char *record =
	    directory_read(execute, "/Users", account->name);
	AUTO_STRINGS struct strings pairs = { 0 };

	if (record == NULL)
		return false;
	plan_user(record, account, &pairs);
	return pairs.count == 0 && dscl_locked(record);
}

/* macOS may give a new record ways to log in, unasked. */
static bool
drop_authority(directory_fn *execute, const char *name)
{
	AUTO_FREE char *path = format("/Users/%s", name);
	AUTO_FREE char *record = directory_read(execute, "/Users", name);
	AUTO_FREE char *authority =
	    record != NULL ? dscl_value(record, AUTHORITY) : NULL;

	return authority == NULL ||
	    change(execute, WORDS("dscl", ".", "-delete", path, AUTHORITY));
}

bool
directory_create(directory_fn *execute, const struct account *account)
{
	AUTO_FREE char *id = format("%u", account->id);
	AUTO_FREE char *path = format("/Users/%s", account->name);
	AUTO_FREE char *group =
	    directory_read(execute, "/Groups", account->name);
	AUTO_FREE char *record =
	    directory_read(execute, "/Users", account->name);
	AUTO_STRINGS struct strings pairs = { 0 };

	if (group == NULL &&
	    !change(execute,
		WORDS("dseditgroup", "-o", "create", "-i", id, "-r",
		    account->comment, account->name)))
		return false;
	if (record == NULL &&
	    !change(execute, WORDS("dscl", ".", "-create", path)))
		return false;
	if (!drop_authority(execute, account->name))
		return false;
	plan_user(record != NULL ? record : "", account, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2)
		if (!change(execute,
			WORDS("dscl", ".", "-create", path, pairs.items[i],
			    pairs.items[i + 1])))
			return false;
	return drop_authority(execute, account->name);
}

/* The group stays for as long as the user does, so that its number is held. */
enum removal
directory_delete(directory_fn *execute, const char *name)
{
	static const char *const kinds[] = { "/Users", "/Groups" };

	for (size_t i = 0; i < COUNT(kinds); i++) {
		AUTO_FREE char *path = format("%s/%s", kinds[i], name);
		const int status =
		    persist(execute, WORDS("dscl", ".", "-delete", path), NULL);

		if (status == NOT_PERMITTED)
			return REMOVAL_REFUSED;
		if (status != 0 && !is_missing(status))
			return REMOVAL_FAILED;
	}
	return REMOVED;
}
