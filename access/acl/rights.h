/* The runner's rights on one file: the interface to the platform's ACLs. */
#pragma once

#include "access/acl/wish.h"

enum outcome {
	RIGHTS_FAILED,
	RIGHTS_SAME,
	RIGHTS_CHANGED,
	RIGHTS_WAITING
};

struct rights;

/*
 * Names the two accounts; call it first. False, having said why, if it fails.
 */
bool rights_between(uid_t person, uid_t runner, gid_t runner_group);
/* From now on, entries for these ids count as the runner's, and are updated. */
void rights_formerly(uid_t runner, gid_t runner_group);

bool rights_supported(int fd);
/* The descriptor has to outlive the result. NULL with errno; free(3) it. */
struct rights *rights_read(int fd, const struct stat *);
/* macOS only: for a file that cannot be opened. The name has to last too. */
struct rights *rights_read_at(int dir, const char *name);

/* What our entries say, whether or not they count at present. */
enum access rights_entry(const struct rights *);
enum access rights_inherit(const struct rights *);
/*
 * Whether our entries are still those that the file inherited when it was made.
 */
bool rights_inherited(const struct rights *);
/*
 * The seal is a marker in the ACL. A new file inherits it in a folder that
 * hands down less than write access, and loses it when it is opened to the
 * runner. So if a file of yours has it, no session has written that file since
 * you accepted it.
 */
bool rights_sealed(const struct rights *);
/* What the runner may really do, as R_OK, W_OK and X_OK. */
int rights_effective(const struct rights *);
/*
 * The mode that the file would have, were it not for us. If it has an ACL of
 * your own too, this is a mode that gives nobody more than that does.
 */
mode_t rights_mode(const struct rights *);
/* Whether only the owner would have access, were it not for us. */
bool rights_private(const struct rights *);
/* Whether a folder lets anyone through but root, its owner and the runner. */
bool rights_admit_others(const struct rights *, bool group_is_private);

/* With no `originals', this only tells what would happen. */
enum outcome rights_apply(
    const struct rights *, struct wish, const struct originals *);

/* Changes what a folder hands down, and nothing else. */
int rights_hand_down(
    const struct rights *, enum access, const struct originals *);
/* Replaces whatever a file that you have just made has inherited from us. */
int rights_start(int fd, mode_t, struct wish);

/* Takes away what a link has inherited, where links inherit. */
int rights_clear_link(int fd);
/* macOS only: drops the entries that a session gave a file of its own. */
int rights_weed(int fd, int folder);
/* macOS only: takes from a file of yours whatever would defeat a chmod to 0. */
int rights_shut(int fd);

/*
 * As the runner, on a file of its own: lets its person do what it may itself,
 * and look into a folder; or, with `all', everything.
 */
int rights_share(const struct rights *, bool all);
/* Whether rights_share() without `all' has nothing left to do. */
bool rights_shared(const struct rights *);
/* As the runner: closes a file of its own to its person, and to others. */
int rights_hold(const struct rights *);
bool rights_held(const struct rights *);
/* Like rights_hold(), but a file that is not private can still be read. */
int rights_stop_writes(const struct rights *);
bool rights_read_only(const struct rights *);
/*
 * rights_share() with `all', for a file that its person could not get hold of.
 */
int rights_share_at(int dir, const char *name);

/* Whether it is a secret's ACL. A deny from beside the project is sealed. */
static inline bool
rights_of_secret(const struct rights *rights)
{
	return rights_entry(rights) == ACCESS_DENY && !rights_sealed(rights);
}
