/*
 * libexec/chown: makes the runner's files yours, or one of yours the runner's.
 * It starts as you, and makes a user namespace in which its parent maps your
 * ids and the runner's. So its capabilities count for the files of those two
 * accounts, and for no others.
 */
#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "base/handle.h"
#include "base/say.h"
#include "channel/message.h"

struct account {
	uid_t uid;
	gid_t gid;
};

static int
transfer(int fd, struct account from, struct account to)
{
	struct stat st;

	if (fstat(fd, &st) == -1)
		return errno;
	if (st.st_uid != from.uid)
		return EPERM;
	/* chown(2) leaves setgid on a file that its group cannot yet run. */
	if (S_ISREG(st.st_mode) && (st.st_mode & S_ISGID) != 0 &&
	    handle_chmod(fd, st.st_mode & ACCESSPERMS) == -1)
		return errno;

	const gid_t gid = st.st_gid == from.gid ? to.gid : (gid_t)-1;

	return fchownat(fd, "", to.uid, gid, AT_EMPTY_PATH) == -1 ? errno : 0;
}

/* A request is for its descriptor, or else for the names in that folder. */
static int
serve(const struct message *request, struct account from, struct account to)
{
	int error =
	    request->words.count == 0 ? transfer(request->fd, from, to) : 0;

	for (size_t i = 0; i < request->words.count; i++) {
		AUTO_CLOSE int fd = openat(
		    request->fd, request->words.items[i], O_HANDLE | O_CLOEXEC);
		const int outcome = fd == -1 ? errno : transfer(fd, from, to);

		if (outcome != 0)
			error = outcome;
	}
	return error;
}

static bool
answer(int error)
{
	return message_send_number(
		   STDIN_FILENO, MSG_ANSWER, (uint64_t)error, -1) == 0;
}

int
main(int argc, char **argv)
{
	AUTO_MESSAGE struct message request = NO_MESSAGE;
	uint64_t uid, gid;

	say_as("claude-safe", 1);
	if (argc != 3 || !parse_number(argv[1], UINT32_MAX, &uid) ||
	    !parse_number(argv[2], UINT32_MAX, &gid))
		die("chown is a helper; run claude-safe");

	const struct account yours = { getuid(), getgid() };
	const struct account runners = { (uid_t)uid, (gid_t)gid };
	int error = yours.uid != 0 && unshare(CLONE_NEWUSER) == -1 ? errno : 0;

	while (answer(error) &&
	    message_receive(STDIN_FILENO, &request, REQUEST_MAX) == 1)
		error = request.kind == MSG_GIVE
		    ? serve(&request, yours, runners)
		    : serve(&request, runners, yours);
	return 0;
}
