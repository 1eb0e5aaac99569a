#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/say.h"
#include "base/text.h"
#include "base/user.h"

static uid_t
caller(void)
{
	const char *sudo_uid = env("SUDO_UID");
	uint64_t uid;

	if (getuid() != 0 || sudo_uid == NULL)
		return getuid();
	if (!parse_number(sudo_uid, UINT32_MAX - 1, &uid))
		die("SUDO_UID is not a user id: %s", sudo_uid);
	return (uid_t)uid;
}

const struct person *
you(void)
{
	static struct person person;

	if (person.name != NULL)
		return &person;
	person.uid = caller();

	const struct passwd *entry = getpwuid(person.uid);
	const char *home = person.uid == getuid() ? env("HOME") : NULL;

	if (entry == NULL)
		die("uid %u has no account", person.uid);
	person.gid = entry->pw_gid;
	person.umask = umask(0);
	umask(person.umask);
	person.name = xstrdup(entry->pw_name);
	if (home == NULL)
		home = entry->pw_dir;
	if ((person.home = realpath(home, NULL)) == NULL)
		die_errno("your home, %s", home);

	/* Links are resolved so that a pass can recognise the folder. */
	AUTO_FREE char *named = path_join(person.home, ".config");
	AUTO_FREE char *configs = path_resolve(named);

	person.config = path_join(configs, "claude-safe");
	person.state = path_join(person.home, ".local/state/claude-safe");
	person.store = path_join(person.home, ".local/share/claude-safe");
	return &person;
}

/* Many systems give each person a group of their own, by the same name. */
bool
group_is_yours_alone(gid_t gid)
{
	static int alone = -1;

	if (gid != you()->gid)
		return false;
	if (alone == -1) {
		const struct group *group = getgrgid(gid);

		alone = group != NULL && equal(group->gr_name, you()->name) &&
		    group->gr_mem[0] == NULL;
	}
	return alone != 0;
}

void
set_your_variables(void)
{
	if (setenv("HOME", you()->home, 1) == -1 ||
	    setenv("USER", you()->name, 1) == -1 ||
	    setenv("LOGNAME", you()->name, 1) == -1)
		die_of_memory();
}

void
become_you(void)
{
	if (caller() == getuid())
		return;

	const struct person *person = you();

	if (initgroups(person->name, person->gid) == -1 ||
	    setgid(person->gid) == -1 || setuid(person->uid) == -1)
		die_errno("cannot become %s", person->name);
	set_your_variables();
}

static const struct passwd *
runner_named(const char *name)
{
	AUTO_FREE char *comment = format(RUNNER_COMMENT, you()->uid);
	const struct passwd *entry = getpwnam(name);

	return entry != NULL && equal(entry->pw_gecos, comment) ? entry : NULL;
}

char *
setup_record_path(void)
{
	return format(SETUP_FOLDER "/%u.json", you()->uid);
}

static void
read_former_ids(struct runner *account)
{
	AUTO_FREE char *path = setup_record_path();
	json_auto_t *record = state_load_path(path);
	json_int_t uid = account->uid, gid = account->gid;

	if (json_unpack(record, "{s?{s?{s?Is?I}}}", "steps", "former-account",
		"uid", &uid, "gid", &gid) == -1)
		die("%s is damaged at former-account", path);
	account->former_uid = (uid_t)uid;
	account->former_gid = (gid_t)gid;
}

const struct runner *
find_runner(void)
{
	static struct runner found;

	if (found.name != NULL)
		return &found;

	AUTO_FREE char *second = format(RUNNER_NAME "-%u", you()->uid);
	const struct passwd *entry = runner_named(RUNNER_NAME);

	if (entry == NULL && (entry = runner_named(second)) == NULL)
		return NULL;
	if (entry->pw_uid == 0 || entry->pw_uid == you()->uid)
		die("%s must have a uid of its own", entry->pw_name);
	found = (struct runner){ .uid = entry->pw_uid,
		.gid = entry->pw_gid,
		.name = xstrdup(entry->pw_name),
		.home = xstrdup(entry->pw_dir) };
	read_former_ids(&found);
	return &found;
}

const struct runner *
runner(void)
{
	const struct runner *found = find_runner();

	if (found == NULL)
		die("%s has no runner account yet; run claude-safe-install",
		    you()->name);
	return found;
}
