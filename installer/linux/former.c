#include <grp.h>
#include <pwd.h>

#include "base/json.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/account.h"
#include "installer/journal.h"
#include "installer/linux/former.h"
#include "installer/root.h"
#include "installer/steps.h"

/* base/user.c reads this step's uid and gid too. */
#define ID "former-account"

static char *
placeholder(void)
{
	return format(RUNNER_NAME "-old-%u", you()->uid);
}

static uint32_t
noted_id(const char *key)
{
	const json_int_t id = json_integer_value(journal_note(ID, key));

	if (id <= 0 || id >= UINT32_MAX)
		die("damaged state: the former runner has no %s", key);
	return (uint32_t)id;
}

bool
former_ids(struct ids *ids)
{
	if (!journal_has_step(ID))
		return false;
	*ids = (struct ids){ noted_id("uid"), noted_id("gid") };
	return true;
}

void
former_record(void)
{
	const struct ids ids = runner_ids();

	json_put(journal_step(ID), "uid", json_integer(ids.uid));
	json_put(journal_step(ID), "gid", json_integer(ids.gid));
	journal_save();
}

/* A group that has the name but not the gid is someone else's. */
static bool
group_exists(const char *name, const struct ids *former)
{
	const struct group *group = getgrnam(name);

	return group != NULL && group->gr_gid == former->gid;
}

bool
former_account_exists(void)
{
	AUTO_FREE char *name = placeholder();
	const struct passwd *entry = getpwnam(name);
	struct ids former;

	return former_ids(&former) && entry != NULL &&
	    entry->pw_uid == former.uid;
}

bool
former_add_group(const struct ids *former)
{
	AUTO_FREE char *name = placeholder();
	AUTO_FREE char *gid = format("%u", former->gid);

	return group_exists(name, former) ||
	    as_root(WORDS(
		"groupadd", "--system", "--non-unique", "--gid", gid, name));
}

bool
former_add_account(const struct ids *former)
{
	AUTO_FREE char *name = placeholder();
	AUTO_FREE char *uid = format("%u", former->uid);
	AUTO_FREE char *comment = format("former " RUNNER_COMMENT, you()->uid);

	return former_account_exists() ||
	    add_account(name, "/nonexistent", comment,
		WORDS("--non-unique", "--uid", uid));
}

static char *
delete_due(void)
{
	AUTO_FREE char *name = placeholder();

	if (!journal_has_step(ID))
		return NULL;
	return format("delete the account %s", name);
}

static bool
delete_placeholder(void)
{
	AUTO_FREE char *name = placeholder();
	struct ids former;

	if (former_account_exists() &&
	    !as_root(WORDS("userdel", "--force", name)))
		return false;
	return !former_ids(&former) || !group_exists(name, &former) ||
	    as_root(WORDS("groupdel", name));
}

const struct step step_former_account = { ID,
	.undo = { delete_due, delete_placeholder } };
