#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "access/handback.h"
#include "access/minted.h"
#include "access/mirror.h"
#include "access/owner.h"
#include "access/replace.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "base/user.h"

/* Then the inode of the original, by which recovery finds it. */
#define COPY_PREFIX ".claude-safe-copy."

/* Held while a folder of yours is writable that should not be. */
static pthread_mutex_t borrowing = PTHREAD_MUTEX_INITIALIZER;

/*
 * For files with several names: from the name of the copy to a descriptor of
 * the first one made. Such files are done one at a time.
 */
static pthread_mutex_t linking = PTHREAD_MUTEX_INITIALIZER;
static struct table first_copies;

static int
fail(int error)
{
	errno = error;
	return -1;
}

/* Moving a folder takes write access to it; on macOS, so does renaming one. */
static int
move_with(int (*move)(int, const char *, int, const char *), int from,
    const char *name, int to, const char *to_name)
{
	if (move(from, name, to, to_name) == 0)
		return 0;
	if (errno != EACCES)
		return -1;

	AUTO_CLOSE int fd =
	    openat(from, name, O_HANDLE | O_DIRECTORY | O_CLOEXEC);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1 ||
	    handle_chmod(fd, st.st_mode | S_IWUSR) == -1)
		return fail(EACCES);

	const int moved = move(from, name, to, to_name);

	return handle_chmod(fd, st.st_mode) == -1 ? -1 : moved;
}

static int
move_children(int from, int to)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (list_folder(from, &names) == -1)
		return -1;
	for (size_t i = 0; i < names.count; i++)
		if (move_with(move_name, from, names.items[i], to,
			names.items[i]) == -1 &&
		    errno != ENOENT)
			return -1;
	return 0;
}

/* A file never keeps setuid or setgid: it would now run as you. */
static int
dress(int fd, const struct node *node, const struct terms *terms)
{
	const struct timespec times[] = { node->st.st_atim, node->st.st_mtim };

	if (is_folder(node) &&
	    handle_chmod(fd, node->st.st_mode & ALLPERMS) == -1)
		return -1;
	return rights_copy(terms->rights, fd, terms->access) == -1
	    ? -1
	    : handle_utimes(fd, times);
}

static int
replace_folder(
    const struct node *node, const struct terms *terms, const char *copy)
{
	const int dir = node->parent->fd;

	if (mkdirat(dir, copy, S_IRWXU) == -1)
		return -1;

	AUTO_CLOSE int fd =
	    openat(dir, copy, O_HANDLE | O_DIRECTORY | O_CLOEXEC);

	/* The rename fails unless the original is empty. */
	if (fd != -1 && move_children(node->fd, fd) == 0 &&
	    dress(fd, node, terms) == 0 &&
	    move_with(renameat, dir, copy, dir, node->name) == 0)
		return 0;

	const int error = errno;

	if (handle_chmod(fd, S_IRWXU) == 0 && move_children(fd, node->fd) == 0)
		unlinkat(dir, copy, AT_REMOVEDIR);
	return fail(error);
}

static int
copy_file(const struct node *node, const struct terms *terms, int source,
    const char *copy)
{
	AUTO_CLOSE int fd = openat(node->parent->fd, copy,
	    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	return fd == -1 || copy_content(source, fd) == -1
	    ? -1
	    : dress(fd, node, terms);
}

static int
copy_other(const struct node *node, const char *copy)
{
	const struct timespec times[] = { node->st.st_atim, node->st.st_mtim };
	const int dir = node->parent->fd;

	if (S_ISLNK(node->st.st_mode)) {
		AUTO_FREE char *target = read_link(dir, node->name);

		if (target == NULL || symlinkat(target, dir, copy) == -1)
			return -1;
	} else if (mknodat(dir, copy, node->st.st_mode & (S_IFMT | ACCESSPERMS),
		       0) == -1)
		return -1;
	return handle_utimes_at(dir, copy, times);
}

/*
 * Someone who opened the original meanwhile is waiting on the lease, and
 * someone who replaced it has a file that is not ours to drop: swap back.
 */
static int
put_in_place(const struct node *node, const char *copy, int leased)
{
	const int dir = node->parent->fd;
	struct stat st;

	if (swap_names(dir, copy, node->name) == -1)
		return errno == EINVAL ? renameat(dir, copy, dir, node->name)
				       : -1;
	if (fstatat(dir, copy, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    same_file(&st, &node->st) && (leased == -1 || lease_intact(leased)))
		return 0;
	return swap_names(dir, copy, node->name) == -1 ? -1 : fail(EBUSY);
}

/* `first' is a copy to link to, or 0. */
static int
replace_other(
    struct node *node, const struct terms *terms, const char *copy, int first)
{
	const bool regular = S_ISREG(node->st.st_mode);
	int lease = ENOLCK, result;
	AUTO_CLOSE int source = regular ? owner_open_file(node, &lease) : -1;

	if (regular && (source == -1 || fstat(source, &node->st) == -1))
		return -1;
	if (lease == EAGAIN && !terms->force)
		return fail(EBUSY);
	if (first != 0)
		result = handle_link(first, node->parent->fd, copy);
	else
		result = regular ? copy_file(node, terms, source, copy)
				 : copy_other(node, copy);
	if (result == 0)
		result = put_in_place(
		    node, copy, lease == 0 && !terms->force ? source : -1);

	const int error = errno;

	if (result == 0 || error != EEXIST)
		unlinkat(node->parent->fd, copy, 0);
	if (result == -1 || node_reopen(node) == -1)
		return result == -1 ? fail(error) : -1;
	if (lease == EAGAIN)
		mirror_add(node, steal_fd(&source));
	return 0;
}

static int
replace_linked(struct node *node, const struct terms *terms, const char *copy)
{
	const bool last = node->st.st_nlink == 1;
	int first = (int)table_get(&first_copies, copy);

	if (replace_other(node, terms, copy, first) == -1)
		return -1;
	if (last && first != 0) {
		close_fd(&first);
		table_set(&first_copies, copy, 0);
	} else if (first == 0 && node->fd < getdtablesize() / 2 &&
	    (first = fcntl(node->fd, F_DUPFD_CLOEXEC, 1)) != -1)
		table_set(&first_copies, copy, first);
	return 0;
}

static int
replace_any(struct node *node, const struct terms *terms)
{
	AUTO_FREE char *copy =
	    format(COPY_PREFIX "%ju", (uintmax_t)node->st.st_ino);

	if (is_folder(node) && !terms->force && folder_in_use(&node->st))
		return fail(EBUSY);
	if (is_folder(node))
		return replace_folder(node, terms, copy) == -1
		    ? -1
		    : node_reopen(node);
	pthread_mutex_lock(&linking);

	const bool linked =
	    node->st.st_nlink > 1 || table_get(&first_copies, copy) != 0;
	const int result = linked ? replace_linked(node, terms, copy) : 0;

	pthread_mutex_unlock(&linking);
	return linked ? result : replace_other(node, terms, copy, 0);
}

/* On macOS an owner's flags or ACL can keep you from replacing a file. */
static bool
refusal_lifted(const struct node *node)
{
	const int error = errno;
	const bool lifted = (error == EACCES || error == EPERM) &&
	    owned_by_runner(node) && owner_reach(node) == 0;

	errno = error;
	return lifted;
}

static int
replace(struct node *node, const struct terms *terms)
{
	const struct timespec began = minting_begin();
	int result = replace_any(node, terms);

	if (result == -1 && refusal_lifted(node))
		result = replace_any(node, terms);
	minting_end(began);
	return result;
}

int
handback(struct node *node, const struct terms *terms)
{
	const struct node *parent = node->parent;

	if (!owned_by_you(parent) || (parent->st.st_mode & S_IWUSR) != 0)
		return replace(node, terms);
	pthread_mutex_lock(&borrowing);

	int result = handle_chmod(parent->fd, parent->st.st_mode | S_IRWXU);

	if (result == 0)
		result = replace(node, terms);
	if (handle_chmod(parent->fd, parent->st.st_mode) == -1)
		result = -1;
	pthread_mutex_unlock(&borrowing);
	return result;
}

static int
sibling_with(int dir, uint64_t inode)
{
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (list_folder(dir, &names) == -1)
		return -1;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_CLOSE int fd =
		    openat(dir, names.items[i], O_HANDLE | O_CLOEXEC);

		if (fd != -1 && fstat(fd, &st) == 0 && st.st_ino == inode &&
		    st.st_uid == runner()->uid)
			return steal_fd(&fd);
	}
	return -1;
}

bool
handback_recover(const struct node *node)
{
	const char *number = after(node->name, COPY_PREFIX);
	uint64_t inode;

	if (number == NULL || !parse_number(number, UINT64_MAX, &inode))
		return false;
	/* An unfinished copy, or an original whose copy is in place. */
	if (!is_folder(node))
		return unlinkat(node->parent->fd, node->name, 0) == 0;

	AUTO_CLOSE int original = sibling_with(node->parent->fd, inode);

	return original != -1 && handle_chmod(node->fd, S_IRWXU) == 0 &&
	    move_children(node->fd, original) == 0 &&
	    unlinkat(node->parent->fd, node->name, AT_REMOVEDIR) == 0;
}

void
handback_end(void)
{
	const char *copy;
	json_t *first;

	json_object_foreach(first_copies.map, copy, first)
		if (json_integer_value(first) != 0)
			close((int)json_integer_value(first));
	table_free(&first_copies);
	folders_look_again();
}
