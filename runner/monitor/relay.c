#include <errno.h>
#include <string.h>

#include "base/path.h"
#include "base/user.h"
#include "runner/monitor/relay.h"

static int
change_mode(const struct message *message, const struct stat *st)
{
	uint64_t mode;

	if (!message_number(message, 0, ALLPERMS, &mode))
		return EINVAL;
	/* A setuid or setgid program would run as you. */
	if (!S_ISDIR(st->st_mode))
		mode &= ~(uint64_t)(S_ISUID | S_ISGID);
	/*
	 * In a folder that you can search but not list, your tools would find
	 * guarded files that the monitor cannot.
	 */
	else if ((mode & S_IXUSR) != 0)
		mode |= S_IRUSR;
	return handle_chmod(message->fd, (mode_t)mode) == -1 ? errno : 0;
}

static int
change_times(const struct message *message)
{
	struct timespec times[2];
	uint64_t seconds, nanoseconds;

	for (size_t i = 0; i < COUNT(times); i++) {
		if (!message_number(message, 2 * i, UINT64_MAX, &seconds) ||
		    !message_number(
			message, 2 * i + 1, INT32_MAX, &nanoseconds))
			return EINVAL;
		times[i] =
		    (struct timespec){ (time_t)seconds, (long)nanoseconds };
	}
	return handle_utimes(message->fd, times) == -1 ? errno : 0;
}

int
relay(struct monitor *monitor, const struct message *message)
{
	AUTO_FREE char *shown = handle_path(message->fd);
	const char *path = shown != NULL && path_below(shown, OPENED)
	    ? shown + strlen(OPENED)
	    : shown;
	struct stat st;

	/* The path is only a hint: what is found there has to be this file. */
	if (path == NULL || fstat(message->fd, &st) == -1 ||
	    st.st_uid != you()->uid ||
	    !monitor_allows(monitor, path, &st, true))
		return EPERM;
	if (message->kind == MSG_UTIMES)
		return change_times(message);

	const int error = change_mode(message, &st);

	/*
	 * chmod has changed the ACL's mask. We reconcile before we answer,
	 * since the caller goes on to use the file.
	 */
	monitor_allows(monitor, path, &st, false);
	return error;
}
