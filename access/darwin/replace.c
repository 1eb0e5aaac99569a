/*
 * There are no leases. In their place each account looks at what its own
 * processes have open, and the original must not change while it is copied.
 */
#include <copyfile.h>
#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "access/replace.h"
#include "base/file.h"
#include "base/table.h"

/* A look costs a call for each descriptor, so one serves for a while. */
#define LOOK_LASTS_NS 500000000
/* For those that come between asking for the size and asking for the list. */
#define SPARE 64

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table used;
static uint64_t looked_at;
static _Thread_local struct stat copied;

static char *
key_for(uint32_t device, uint64_t inode)
{
	return format("%u:%ju", device, (uintmax_t)inode);
}

static void
note(const struct vinfo_stat *st)
{
	AUTO_FREE char *key = key_for(st->vst_dev, st->vst_ino);

	table_set(&used, key, 1);
}

/* libproc counts in bytes. Someone who only reads loses nothing. */
static void
look_at(pid_t pid)
{
	const int wanted = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, NULL, 0);
	const size_t room =
	    (size_t)(wanted > 0 ? wanted : 0) / sizeof(struct proc_fdinfo) +
	    SPARE;
	AUTO_FREE struct proc_fdinfo *fds = xcalloc(room, sizeof(*fds));
	const int got = proc_pidinfo(
	    pid, PROC_PIDLISTFDS, 0, fds, (int)(room * sizeof(*fds)));
	struct proc_vnodepathinfo folders;
	struct vnode_fdinfo file;

	if (proc_pidinfo(
		pid, PROC_PIDVNODEPATHINFO, 0, &folders, sizeof(folders)) > 0)
		note(&folders.pvi_cdir.vip_vi.vi_stat);
	for (int i = 0; i < got / (int)sizeof(*fds); i++)
		if (fds[i].proc_fdtype == PROX_FDTYPE_VNODE &&
		    proc_pidfdinfo(pid, fds[i].proc_fd, PROC_PIDFDVNODEINFO,
			&file, sizeof(file)) > 0 &&
		    (file.pfi.fi_openflags & FWRITE))
			note(&file.pvi.vi_stat);
}

static void
look(void)
{
	const int wanted = proc_listpids(PROC_UID_ONLY, getuid(), NULL, 0);
	const size_t room =
	    (size_t)(wanted > 0 ? wanted : 0) / sizeof(pid_t) + SPARE;
	AUTO_FREE pid_t *pids = xcalloc(room, sizeof(*pids));
	const int got = proc_listpids(
	    PROC_UID_ONLY, getuid(), pids, (int)(room * sizeof(*pids)));

	table_free(&used);
	for (int i = 0; i < got / (int)sizeof(*pids); i++)
		if (pids[i] > 0)
			look_at(pids[i]);
	looked_at = clock_gettime_nsec_np(CLOCK_MONOTONIC);
}

static bool
in_use(const struct stat *st)
{
	AUTO_FREE char *key = key_for((uint32_t)st->st_dev, st->st_ino);

	pthread_mutex_lock(&mutex);
	if (clock_gettime_nsec_np(CLOCK_MONOTONIC) - looked_at > LOOK_LASTS_NS)
		look();

	const bool found = table_get(&used, key) != 0;

	pthread_mutex_unlock(&mutex);
	return found;
}

/* libproc does not show you the runner's descriptors. */
bool
has_writer(int handle)
{
	(void)handle;
	return false;
}

int
lease_take(int fd)
{
	struct stat st;

	if (fstat(fd, &st) == -1)
		return -1;
	if (!in_use(&st))
		return 0;
	errno = EAGAIN;
	return -1;
}

bool
lease_intact(int fd)
{
	struct stat st;

	if (fstat(fd, &st) == -1 || in_use(&st))
		return false;
	return !same_file(&st, &copied) ||
	    (st.st_size == copied.st_size &&
		!is_later(st.st_mtim, copied.st_mtim));
}

/* Extended attributes hold the quarantine mark, which must not be lost. */
int
copy_content(int from, int to)
{
	/* fcopyfile(3) starts at the offset, which every duplicate shares. */
	if (fstat(from, &copied) == -1 || lseek(from, 0, SEEK_SET) == -1)
		return -1;

	/* Some releases refuse a sparse copy of an empty file. */
	const copyfile_flags_t sparse =
	    copied.st_size > 0 ? COPYFILE_DATA_SPARSE : 0;

	if (fcopyfile(from, to, NULL, COPYFILE_DATA | COPYFILE_XATTR | sparse) <
	    0)
		return -1;
	return fsync(to);
}

bool
folder_in_use(const struct stat *st)
{
	return in_use(st);
}

void
folders_look_again(void)
{
	looked_at = 0;
}

int
swap_names(int dir, const char *a, const char *b)
{
	if (renameatx_np(dir, a, dir, b, RENAME_SWAP) == 0)
		return 0;
	if (errno == ENOTSUP)
		errno = EINVAL;
	return -1;
}

int
move_name(int dir, const char *name, int to_dir, const char *to_name)
{
	return renameatx_np(dir, name, to_dir, to_name, RENAME_EXCL);
}
