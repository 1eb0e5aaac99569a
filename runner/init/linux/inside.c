#include <sys/prctl.h>

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/login.h"
#include "channel/message.h"
#include "runner/init/inside.h"
#include "runner/init/linux/filters.h"
#include "runner/sandbox/linux/landlock.h"

/*
 * Finds a mount that is not the inode which the launcher saw. bubblewrap
 * follows links in a mount's source, and another session could have put one
 * there.
 */
static const char *
swapped_mount(const struct steps *expected)
{
	struct stat st;

	for (size_t i = 0; i < expected->count; i++) {
		const struct step *step = &expected->items[i];
		AUTO_CLOSE int fd =
		    open_beneath(AT_FDCWD, step->path, O_HANDLE);
		AUTO_FREE char *number =
		    fd != -1 && fstat(fd, &st) == 0 ? file_number(&st) : NULL;

		if (number == NULL || !equal(number, step->value))
			return step->path;
	}
	return NULL;
}

/* The result lies above LOGIN_FD and TOKEN_FD, so no dup2(2) overwrites it. */
static int
open_login(void)
{
	AUTO_CLOSE int fd = open(LOGIN_MOUNT, O_THROUGH | O_CLOEXEC);
	const int high =
	    fd != -1 ? fcntl(fd, F_DUPFD_CLOEXEC, TOKEN_FD + 1) : -1;

	if (high == -1)
		die_errno("cannot open the login");
	return high;
}

int
sandbox_greet(int socket, const struct request *request)
{
	const bool confined = request->settings[SET_CONFINE] != NULL;
	AUTO_CLOSE int view =
	    confined ? open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC) : -1;
	const char *swapped = swapped_mount(&request->expected);
	/* The helper masks the login as soon as it is greeted. */
	const int login =
	    request->settings[SET_LOGIN] != NULL ? open_login() : -1;

	/* The session has our uid, and must not reach our socket by ptrace. */
	if (prctl(PR_SET_DUMPABLE, 0) == -1 ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) == -1 ||
	    (confined && view == -1) ||
	    message_send(socket, MSG_INSIDE, NULL, view) == -1)
		die_errno("cannot start the session");
	if (swapped != NULL)
		die("%s has just been moved; try again", swapped);
	/* We build the filter now, while the helper is busy with the pins. */
	if (confined)
		filter_kernel(request->settings[SET_NESTING] != NULL);
	return login;
}

void
sandbox_enter(int socket, const struct request *request, int login)
{
	if (request->settings[SET_CONFINE] != NULL)
		view_landlock_enforce(request, login);
	if (request->settings[SET_PERSON] == NULL)
		return;

	AUTO_CLOSE int calls = filter_ownership();

	if (calls != -1 && message_send(socket, MSG_CALLS, NULL, calls) == -1)
		die_errno("cannot start the session");
}

/*
 * Nobody reads the pipe yet, so a token that does not fit must fail, not wait.
 */
static int
give_token(const char *token)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) == -1 ||
	    write_all(ends[1], token, strlen(token)) == -1 ||
	    dup2(ends[0], TOKEN_FD) == -1)
		return -1;
	return fcntl(TOKEN_FD, F_SETFD, 0);
}

void
sandbox_give_login(const struct request *request, int login)
{
	const char *token = request->settings[SET_TOKEN];

	if (login == -1)
		return;
	if (access(LOGIN_MOUNT, X_OK) == 0)
		die("the login has not been masked");
	if (dup2(login, LOGIN_FD) == -1 ||
	    (token != NULL && give_token(token) == -1))
		die_errno("cannot give Claude its login");
}
