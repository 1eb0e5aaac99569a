#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/openat2.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#include "base/file.h"
#include "base/handle.h"
#include "base/path.h"
#include "runner/helper/calls.h"
#include "runner/sandbox/linux/owned_calls.h"

#define LEFT_TO_KERNEL (-1)
/* How the view shows an id that is not mapped, such as yours. */
#define OVERFLOW_ID 65534
#define UNCHANGED UINT32_MAX
#define PAGE_MIN 4096
/* PIDFD_THREAD, of Linux 6.9. Before that, only a first thread has a pidfd. */
#define ANY_THREAD O_EXCL

static void
reply(const struct calls *calls, int error)
{
	struct seccomp_notif_resp response = { .id = calls->id };

	if (error == LEFT_TO_KERNEL)
		response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else
		response.error = -error;
	/* This fails if the caller has been interrupted, or has died. */
	ioctl(calls->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

/*
 * Reads the caller's memory. process_vm_readv(2) fails a whole iovec at an
 * unmapped page, so the read is split at the first page's end.
 */
static ssize_t
peek(pid_t pid, uint64_t address, void *data, size_t length)
{
	const size_t left = PAGE_MIN - address % PAGE_MIN;
	const size_t first = length < left ? length : left;
	const struct iovec here = { data, length };
	const struct iovec there[] = { { (void *)(uintptr_t)address, first },
		{ (void *)(uintptr_t)(address + first), length - first } };

	return process_vm_readv(pid, &here, 1, there, COUNT(there), 0);
}

static char *
proc_name(pid_t pid, int fd)
{
	return fd == AT_FDCWD ? format("/proc/%d/cwd", pid)
			      : format("/proc/%d/fd/%d", pid, fd);
}

/*
 * Only root may open /proc/PID/fd of an undumpable process such as Claude.
 * pidfd_getfd(2) works for us, since we own its user namespace.
 */
static int
borrow(pid_t pid, int fd)
{
	AUTO_CLOSE int process = (int)syscall(SYS_pidfd_open, pid, ANY_THREAD);

	if (process == -1)
		process = (int)syscall(SYS_pidfd_open, pid, 0);

	AUTO_CLOSE int copy = (int)syscall(SYS_pidfd_getfd, process, fd, 0);
	AUTO_FREE char *name = proc_name(getpid(), copy);

	return copy != -1 ? open(name, O_PATH | O_CLOEXEC) : -1;
}

/* Finds a file as the caller would, in its own view. */
static int
resolve(pid_t pid, int dir, const char *path, bool follow)
{
	const char *own = after(path, "/proc/self/fd/");
	uint64_t number;

	if (own != NULL && parse_number(own, INT_MAX, &number))
		return resolve(pid, (int)number, "", true);

	AUTO_FREE char *name = proc_name(pid, dir);

	if (*path == '\0') {
		const int found = open(name, O_PATH | O_CLOEXEC);

		return found == -1 && errno == EACCES ? borrow(pid, dir)
						      : found;
	}

	AUTO_FREE char *base =
	    *path == '/' ? xstrdup("") : read_link(AT_FDCWD, name);
	AUTO_FREE char *root_name = format("/proc/%d/root", pid);
	AUTO_CLOSE int root = open(root_name, O_PATH | O_CLOEXEC);

	if (base == NULL || root == -1)
		return -1;

	AUTO_FREE char *whole = path_join(base, path);
	struct open_how how = { .flags = O_PATH | O_CLOEXEC |
		    (follow ? 0 : O_NOFOLLOW),
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
	long fd;

	/* EAGAIN: something was renamed, anywhere, while it followed a "..". */
	for (unsigned tries = 0; (fd = syscall(SYS_openat2, root, whole, &how,
				      sizeof(how))) == -1 &&
	     errno == EAGAIN && tries < 16;)
		tries++;
	return (int)fd;
}

static int
open_target(const struct seccomp_notif *notice, const struct owned_call *call)
{
	const __u64 *args = notice->data.args;
	const pid_t pid = (pid_t)notice->pid;
	const int dir = call->fd != -1 ? (int)args[call->fd] : AT_FDCWD;
	const int flags = call->flags == NEVER_FOLLOWS ? AT_SYMLINK_NOFOLLOW
	    : call->flags != -1			       ? (int)args[call->flags]
						       : 0;
	char path[PATH_MAX];

	if (call->path == -1 || args[call->path] == 0)
		return dir < 0 ? -1 : resolve(pid, dir, "", true);

	const ssize_t length = peek(pid, args[call->path], path, sizeof(path));

	if (length <= 0 || memchr(path, '\0', (size_t)length) == NULL ||
	    (*path == '\0' && (flags & AT_EMPTY_PATH) == 0))
		return -1;
	return resolve(pid, dir, path, (flags & AT_SYMLINK_NOFOLLOW) == 0);
}

static bool
read_times(const struct seccomp_notif *notice, const struct owned_call *call,
    struct strings *words)
{
	union {
		struct timespec specs[2];
		struct timeval vals[2];
		time_t seconds[2];
	} times;
	const size_t size =
	    call->payload == A_UTIMBUF ? sizeof(struct utimbuf) : sizeof(times);

	if (peek((pid_t)notice->pid, notice->data.args[call->value], &times,
		size) != (ssize_t)size)
		return false;
	for (size_t i = 0; i < 2; i++) {
		strings_addf(words, "%" PRIu64,
		    (uint64_t)(call->payload == A_UTIMBUF
			    ? times.seconds[i]
			    : times.specs[i].tv_sec));
		strings_addf(words, "%" PRIu64,
		    call->payload == TIMESPECS
			? (uint64_t)times.specs[i].tv_nsec
			: call->payload == TIMEVALS
			? (uint64_t)times.vals[i].tv_usec * 1000
			: 0);
	}
	return true;
}

/* Whether an id means you or the runner, who are one owner to a session. */
static bool
is_ours(uint32_t id, uint32_t runners, uint32_t present)
{
	return id == UNCHANGED || id == OVERFLOW_ID || id == runners ||
	    id == present;
}

/* An inner sandbox may have another name for the runner, such as root. */
static bool
has_other_ids(pid_t pid)
{
	AUTO_FREE char *name = format("/proc/%d/uid_map", pid);
	AUTO_CLOSE int fd = open(name, O_RDONLY | O_CLOEXEC);
	AUTO_FREE char *map = fd != -1 ? read_fd(fd, PAGE_MIN, NULL) : NULL;
	AUTO_STRINGS struct strings ids = { 0 };

	strings_split(&ids, map, " \n");
	return ids.count < 2 || !equal(ids.items[0], ids.items[1]);
}

/*
 * A chown between you and the runner succeeds without effect, since the
 * hand-back makes the file yours. For any other id the kernel would say EINVAL,
 * as the view does not map it, where programs expect EPERM.
 */
static int
answer_chown(const struct calls *calls, const struct seccomp_notif *notice,
    const struct owned_call *call, const struct stat *st)
{
	const uint32_t uid = (uint32_t)notice->data.args[call->value];
	const uint32_t gid = (uint32_t)notice->data.args[call->value + 1];

	if ((uid == UNCHANGED && gid == UNCHANGED) ||
	    (st->st_uid == getuid() && (uid == UNCHANGED || uid == getuid()) &&
		(gid == UNCHANGED || gid == getgid())))
		return LEFT_TO_KERNEL;
	if ((st->st_uid == getuid() || st->st_uid == calls->person) &&
	    is_ours(uid, getuid(), st->st_uid) &&
	    is_ours(gid, getgid(), st->st_gid))
		return 0;
	return has_other_ids((pid_t)notice->pid) ? LEFT_TO_KERNEL : EPERM;
}

/*
 * Returns the call's outcome, unless it sets `waiting' for the monitor's
 * answer.
 */
static int
take(struct calls *calls, int launcher, const struct seccomp_notif *notice,
    const struct owned_call *call)
{
	const mode_t mode = (mode_t)notice->data.args[call->value] & ALLPERMS;
	AUTO_CLOSE int fd = open_target(notice, call);
	AUTO_STRINGS struct strings words = { 0 };
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1 ||
	    ioctl(calls->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &calls->id) ==
		-1)
		return LEFT_TO_KERNEL;
	if (call->payload == OWNERS)
		return answer_chown(calls, notice, call, &st);
	if (S_ISLNK(st.st_mode))
		return LEFT_TO_KERNEL;
	/*
	 * We do the chmod ourselves, so that it cannot race with our own update
	 * of the file's ACL.
	 */
	if (st.st_uid == getuid() && call->payload == A_MODE)
		return handle_chmod(fd, mode) == -1 ? errno : 0;
	if (call->payload == A_MODE)
		strings_addf(&words, "%u", mode);
	if (st.st_uid != calls->person ||
	    (call->payload != A_MODE && !read_times(notice, call, &words)))
		return LEFT_TO_KERNEL;
	calls->waiting = message_send(launcher,
			     call->payload == A_MODE ? MSG_CHMOD : MSG_UTIMES,
			     strings_words(&words), fd) == 0;
	return LEFT_TO_KERNEL;
}

static const struct owned_call *
call_of(const struct seccomp_notif *notice)
{
	for (size_t i = 0; i < owned_call_count; i++)
		if (owned_calls[i].number == notice->data.nr)
			return &owned_calls[i];
	return NULL;
}

void
calls_serve(struct calls *calls, int launcher, short events)
{
	struct seccomp_notif notice = { 0 };
	int outcome = LEFT_TO_KERNEL;

	if ((events & POLLIN) == 0) {
		close_fd(&calls->listener);
		return;
	}
	if (ioctl(calls->listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) == -1)
		return;
	calls->id = notice.id;

	const struct owned_call *call = call_of(&notice);

	if (call != NULL)
		outcome = take(calls, launcher, &notice, call);
	if (!calls->waiting)
		reply(calls, outcome);
}

void
calls_answer(struct calls *calls, const struct message *answer)
{
	uint64_t error;

	calls->waiting = false;
	reply(calls,
	    message_number(answer, 0, INT_MAX, &error) ? (int)error : EPERM);
}
