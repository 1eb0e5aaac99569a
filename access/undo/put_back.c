#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "access/undo/copies.h"
#include "access/undo/put_back.h"
#include "access/undo/save.h"
#include "base/copy.h"
#include "base/path.h"
#include "policy/held.h"

/*
 * A file may have been denied only by a record that has been forgotten since.
 * The record is made before the content is written, and follows the inode.
 */
static int
record_denial(const struct destination *to, const struct node *node)
{
	AUTO_FREE char *identity = node_identity(node);
	AUTO_FREE char *path = path_join(to->folder->path, to->name);
	AUTO_RECORD struct record fresh = NO_RECORD;
	const char *cause =
	    to->ruling->rule != NULL ? denial_cause(to->ruling) : "";

	record_edit(&fresh);
	denials_put(&fresh.denials,
	    &(struct denial){
		.path = path, .identity = identity, .rule = (char *)cause });
	return record_try_commit(&fresh);
}

/* A folder's own denial covers what is in it, unless forget_denials() lifts it.
 */
static bool
needs_record(const struct destination *to, const struct version *version)
{
	const struct ruling *ruling = to->ruling;

	/* A private data folder is not known as one until it has been filled.
	 */
	const unsigned marks = version_is_folder(version)
	    ? MARK_DENIED | MARK_SECRET
	    : MARK_DENIED;

	if (!version_has(version, marks) || to->granted_by_name)
		return false;
	if (ruling->access != ACCESS_DENY)
		return true;
	return !to->judge->accountless &&
	    (!ruling->inherited ||
		(ruling->denial != NULL && !ruling->denial->named));
}

/* Your own group must not get what was meant for another. */
static mode_t
take_group(int fd, const struct version *version)
{
	const mode_t mode = version->mode & ALLPERMS;
	struct stat st;

	if ((fstat(fd, &st) == 0 && st.st_gid == version->group) ||
	    handle_chgrp(fd, version->group) == 0)
		return mode;
	return mode & (~(mode_t)(S_IRWXG | S_ISGID) | (mode & S_IRWXO) << 3);
}

/* The file is closed to you before it gets the name at which it is guarded. */
static int
hold_draft(const struct destination *to, const struct node *draft,
    enum access access, mode_t mode)
{
	AUTO_FREE char *identity = node_identity(draft);
	AUTO_FREE char *path = path_join(to->folder->path, to->name);

	if (access == ACCESS_WRITE && !to->judge->accountless &&
	    ownership_give(draft) == 0)
		return rpc_ask(MSG_WITHHOLD, draft);
	if (held_put(&(struct held){ .kind = HELD_FILE,
		.path = path,
		.project = to->project,
		.identity = identity,
		.mode = mode,
		.denied = access == ACCESS_DENY }) == -1)
		return -1;
	return rights_shut(draft->fd) == -1 ? -1 : handle_chmod(draft->fd, 0);
}

/* A file that was only changed gets a new time, so that make rebuilds from it.
 */
static int
copy_into(const struct destination *to, const struct version *version, int fd)
{
	AUTO_CLOSE int copy = copy_open(to->backup, version);
	const struct timespec then = { .tv_sec = (time_t)version->mtime };

	if (copy == -1 || copy_bytes(copy, fd, version->size) == -1)
		return -1;
	return to->replaces ? 0
			    : futimens(fd, (struct timespec[]){ then, then });
}

/*
 * The file gets no seal, so the pass after the undo judges a guarded one by its
 * content, as if a session had written it. It is never setuid or setgid.
 */
static int
draft_regular(const struct destination *to, const struct version *version)
{
	const bool denying = needs_record(to, version);
	const enum access access = denying || (version->marks & MARK_SECRET)
	    ? ACCESS_DENY
	    : to->ruling->access;
	const struct wish wish = { .self = to->judge->accountless ? ACCESS_NONE
								  : access };
	AUTO_CLOSE int fd = openat(to->folder->fd, to->draft,
	    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	AUTO_NODE struct node draft = NO_NODE;

	if (fd == -1 || node_open(&draft, to->folder, to->draft) == -1)
		return -1;

	const mode_t mode = take_group(fd, version) & ACCESSPERMS;

	if ((denying && record_denial(to, &draft) == -1) ||
	    rights_start(fd, mode, wish) == -1 ||
	    copy_into(to, version, fd) == -1)
		return -1;
	return version->marks & MARK_HELD ? hold_draft(to, &draft, access, mode)
					  : 0;
}

static int
make_draft(const struct destination *to, const struct version *version)
{
	const int dir = to->folder->fd;

	if (S_ISREG(version->mode))
		return draft_regular(to, version);
	if (S_ISFIFO(version->mode))
		return mkfifoat(dir, to->draft, 0600) == -1
		    ? -1
		    : fchmodat(dir, to->draft, version->mode & ACCESSPERMS,
			  AT_SYMLINK_NOFOLLOW);

	AUTO_FREE char *target = copy_read(to->backup, version, PATH_MAX);

	return target != NULL ? symlinkat(target, dir, to->draft) : -1;
}

int
put_file(const struct destination *to, const struct version *version)
{
	const int dir = to->folder->fd;

	if (make_draft(to, version) == 0 &&
	    renameat(dir, to->draft, dir, to->name) == 0)
		return 0;

	const int error = errno;

	unlinkat(dir, to->draft, 0);
	errno = error;
	return -1;
}

int
put_folder(const struct destination *to, const struct version *version)
{
	AUTO_NODE struct node node = NO_NODE;

	if (mkdirat(to->folder->fd, to->name, S_IRWXU) == -1 ||
	    node_open(&node, to->folder, to->name) == -1)
		return -1;
	return needs_record(to, version) ? record_denial(to, &node) : 0;
}

/* chmod(2) would only set the mask of an ACL, so the ACL is replaced too. */
int
put_folder_mode(const struct node *folder, const struct version *version)
{
	AUTO_CLOSE int fd = handle_open(folder->fd, O_RDONLY | O_DIRECTORY);

	if (fd == -1)
		return -1;

	const mode_t mode = take_group(fd, version);

	return fchmod(fd, mode) == -1
	    ? -1
	    : rights_start(fd, mode, (struct wish){ .self = ACCESS_NONE });
}
