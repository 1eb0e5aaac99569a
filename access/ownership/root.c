#include "access/ownership/ownership.h"
#include "base/user.h"

static const char search_path[] = "PATH=" SYSTEM_PATH;

/* With -execdir and -h, no rename or link can send root to another file. */
static bool
change_all(const char *path, const char *test, const unsigned from[2],
    const char *program, unsigned to, bool (*as_root)(const char *const *))
{
	AUTO_FREE char *present = format("%u", from[0]);
	AUTO_FREE char *former = format("%u", from[1]);
	AUTO_FREE char *wanted = format("%u", to);

	return as_root(WORDS("env", "-i", search_path, "find", path, "-xdev",
	    "-ignore_readdir_race", "(", test, present, "-o", test, former, ")",
	    "!", test, wanted, "-execdir", program, "-h", wanted, "{}",
	    EXECDIR_END));
}

bool
ownership_by_root(const char *path, uid_t uid, gid_t gid,
    bool (*as_root)(const char *const *))
{
	const unsigned uids[] = { runner()->uid, runner()->former_uid };
	const unsigned gids[] = { runner()->gid, runner()->former_gid };
	const bool groups =
	    change_all(path, "-gid", gids, "chgrp", gid, as_root);

	return change_all(path, "-uid", uids, "chown", uid, as_root) && groups;
}
