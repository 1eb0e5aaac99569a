#include <sys/mount.h>

#include <errno.h>
#include <fcntl.h>
#include <membership.h>
#include <string.h>
#include <unistd.h>

#include "access/acl/darwin/filesec.h"
#include "access/acl/rights.h"
#include "base/memory.h"
#include "base/say.h"

/*
 * Nobody can rename a file with these flags or change its ACL, or rename
 * anything in such a folder.
 */
#define LOCKS ((uint32_t)(UF_IMMUTABLE | UF_APPEND))

struct rights {
	int fd;
	const char *name; /* if not NULL, `fd' is the file's folder */
	struct stat st;
	struct aces aces;
};

static struct uuids ids;
static uid_t runner_uid;

static bool
find_uuid(uid_t uid, struct uuid *uuid)
{
	const int error = mbr_uid_to_uuid(uid, uuid->bytes);

	return error == 0 ||
	    say_error(
		"cannot look up the UUID of uid %u: %s", uid, strerror(error));
}

bool
rights_between(uid_t person, uid_t runner, gid_t runner_group)
{
	(void)runner_group;
	runner_uid = runner;
	return find_uuid(person, &ids.person) && find_uuid(runner, &ids.runner);
}

/* The account keeps its UUID through every upgrade. */
void
rights_formerly(uid_t runner, gid_t runner_group)
{
	(void)runner;
	(void)runner_group;
}

/* Where ownership is ignored, everyone counts as the owner of every file. */
bool
rights_supported(int fd)
{
	struct statfs volume;

	return fstatfs(fd, &volume) == 0 &&
	    (volume.f_flags & (MNT_LOCAL | MNT_IGNORE_OWNERSHIP)) ==
	    MNT_LOCAL &&
	    fpathconf(fd, _PC_EXTENDED_SECURITY_NP) == 1;
}

struct rights *
rights_read(int fd, const struct stat *st)
{
	struct rights *rights = xreallocarray(NULL, 1, sizeof(*rights));

	rights->fd = fd;
	rights->name = NULL;
	rights->st = *st;
	if (aces_load(fd, &rights->aces) == 0)
		return rights;
	free_pointer(&rights);
	return NULL;
}

struct rights *
rights_read_at(int dir, const char *name)
{
	struct rights *rights = xreallocarray(NULL, 1, sizeof(*rights));

	rights->fd = dir;
	rights->name = name;
	if (fstatat(dir, name, &rights->st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    aces_load_at(dir, name, &rights->aces) == 0)
		return rights;
	free_pointer(&rights);
	return NULL;
}

static int
store(const struct rights *rights, const struct aces *planned)
{
	if (aces_same(planned, &rights->aces))
		return 0;
	return rights->name != NULL
	    ? aces_store_at(rights->fd, rights->name, planned)
	    : aces_store(rights->fd, planned);
}

static int
unlock(const struct rights *rights)
{
	const uint32_t flags = rights->st.st_flags & ~LOCKS;

	if (flags == rights->st.st_flags)
		return 0;
	return rights->name != NULL
	    ? flags_store_at(rights->fd, rights->name, flags)
	    : fchflags(rights->fd, flags);
}

enum access
rights_entry(const struct rights *rights)
{
	return aces_entry(&rights->aces, &ids);
}

enum access
rights_inherit(const struct rights *rights)
{
	return aces_inherit(&rights->aces, &ids);
}

bool
rights_inherited(const struct rights *rights)
{
	return aces_inherited(&rights->aces, &ids);
}

bool
rights_sealed(const struct rights *rights)
{
	return aces_sealed(&rights->aces, &ids);
}

int
rights_effective(const struct rights *rights)
{
	return aces_effective(&rights->aces, &ids.runner, rights->st.st_mode,
	    rights->st.st_uid == runner_uid);
}

mode_t
rights_mode(const struct rights *rights)
{
	return rights->st.st_mode;
}

bool
rights_private(const struct rights *rights)
{
	return aces_private(&rights->aces, &ids, rights->st.st_mode);
}

/*
 * This exists because Linux's default ACLs override the umask. Inherited
 * entries on macOS do not.
 */
bool
rights_admit_others(const struct rights *rights, bool group_is_private)
{
	(void)rights;
	(void)group_is_private;
	return true;
}

int
rights_hand_down(const struct rights *rights, enum access access,
    const struct originals *originals)
{
	struct aces planned = rights->aces;

	(void)originals;
	if (aces_hand_down(&planned, &ids, access))
		return store(rights, &planned);
	errno = E2BIG;
	return -1;
}

/* Taking our entries out always gives the original, so none is kept. */
enum outcome
rights_apply(const struct rights *rights, struct wish wish,
    const struct originals *originals)
{
	struct aces planned = rights->aces;

	if (!aces_plan(&planned, &ids, rights->st.st_mode, wish)) {
		errno = E2BIG;
		return RIGHTS_FAILED;
	}
	if (aces_same(&planned, &rights->aces))
		return RIGHTS_SAME;
	if (originals == NULL || store(rights, &planned) == 0)
		return RIGHTS_CHANGED;
	if (errno == ENOTSUP)
		errno = EOPNOTSUPP;
	return RIGHTS_FAILED;
}

static int
rewrite(int fd, mode_t mode, struct wish wish)
{
	AUTO_FREE struct rights *rights =
	    rights_read(fd, &(struct stat){ .st_mode = mode });

	return rights == NULL ||
		rights_apply(rights, wish, &(struct originals){ 0 }) ==
		    RIGHTS_FAILED
	    ? -1
	    : 0;
}

int
rights_start(int fd, mode_t mode, struct wish wish)
{
	return wish.self != ACCESS_NONE &&
		rewrite(fd, S_IFREG | mode, wish) == -1
	    ? -1
	    : fchmod(fd, mode);
}

int
rights_clear_link(int fd)
{
	return rewrite(fd, S_IFLNK, (struct wish){ ACCESS_NONE });
}

int
rights_weed(int fd, int folder)
{
	struct aces present, above;

	if (aces_load(fd, &present) == -1 || aces_load(folder, &above) == -1)
		return -1;

	struct aces kept = present;

	aces_weed(&kept, &ids, &above);
	return aces_same(&kept, &present) ? 0 : aces_store(fd, &kept);
}

/* A file that has no handle is closed to you already. */
int
rights_shut(int fd)
{
	struct rights rights = { .fd = fd };

	if (fd == -1)
		return 0;
	if (fstat(fd, &rights.st) == -1 || aces_load(fd, &rights.aces) == -1)
		return -1;

	struct aces planned = rights.aces;

	aces_shut(&planned);
	return unlock(&rights) == -1 ? -1 : store(&rights, &planned);
}

bool
rights_shared(const struct rights *rights)
{
	struct aces planned = rights->aces;

	return aces_share(&planned, &ids, S_ISDIR(rights->st.st_mode)) &&
	    aces_same(&planned, &rights->aces);
}

int
rights_share(const struct rights *rights, bool all)
{
	struct aces planned = rights->aces;

	if (all && unlock(rights) == -1)
		return -1;
	if (!aces_share(&planned, &ids, S_ISDIR(rights->st.st_mode))) {
		errno = E2BIG;
		return -1;
	}
	return store(rights, &planned);
}

bool
rights_held(const struct rights *rights)
{
	return aces_held(&rights->aces, &ids) &&
	    (rights->st.st_flags & LOCKS) == 0;
}

int
rights_hold(const struct rights *rights)
{
	struct aces planned = { .flags = rights->aces.flags };

	aces_hold(&planned, &ids);
	return unlock(rights) == -1 ? -1 : store(rights, &planned);
}

/* Holding will do, since it lasts only until you get a copy of the file. */
int
rights_stop_writes(const struct rights *rights)
{
	return rights_hold(rights);
}

bool
rights_read_only(const struct rights *rights)
{
	return rights_held(rights);
}

/* Its owner can unlock a file and replace its ACL, whatever that says. */
int
rights_share_at(int dir, const char *name)
{
	struct aces aces = { 0 };
	struct stat st;

	if (fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) == -1)
		st = (struct stat){ .st_mode = S_IFDIR, .st_flags = LOCKS };
	if ((st.st_flags & LOCKS) != 0 &&
	    flags_store_at(dir, name, st.st_flags & ~LOCKS) == -1)
		return -1;
	aces_share(&aces, &ids, S_ISDIR(st.st_mode));
	return aces_store_at(dir, name, &aces);
}
