/* Starting libexec/chown, and asking it. */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "access/ownership/ownership.h"
#include "access/ownership/rpc.h"
#include "base/user.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/sudo.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct helper helper = { -1, -1 };
static char *obstacle;

/* Each id is mapped to itself. Gives NULL, or what went wrong. */
static char *
map_ids(const char *program, unsigned yours, unsigned runners)
{
	const struct run_options how = { .environment = WORDS(NULL),
		.folder = "/",
		.no_input = true,
		.merge_errors = true };
	AUTO_FREE char *pid = format("%d", helper.pid);
	AUTO_FREE char *first = format("%u", yours);
	AUTO_FREE char *second = format("%u", runners);
	AUTO_FREE char *output = NULL;

	if (capture(WORDS(program, pid, first, first, "1", second, second, "1"),
		&how, &output, NULL) == 0)
		return NULL;
	if (*output == '\0')
		return format("%s is not installed", program);
	return format(
	    "%s refuses to map the runner's id (%s)", program, trim(output));
}

static char *
start(void)
{
	AUTO_FREE char *path = helper_path("chown");
	AUTO_FREE char *uid = format("%u", runner()->uid);
	AUTO_FREE char *gid = format("%u", runner()->gid);
	int ends[2];

	socket_pair(ends);
	helper.socket = ends[0];
	helper.pid = spawn(WORDS(path, uid, gid),
	    &(struct run_options){ .environment = WORDS(NULL),
		.folder = "/",
		.input = ends[1],
		.detached = true });
	close_fd(&ends[1]);

	const int error =
	    helper.pid == -1 ? errno : message_answer(helper.socket, NULL);

	if (error != 0)
		return format("%s cannot make a user namespace (%s)", path,
		    strerror(error));
	if (getuid() == 0)
		return NULL;

	char *failure = map_ids("newuidmap", getuid(), runner()->uid);

	return failure != NULL ? failure
			       : map_ids("newgidmap", getgid(), runner()->gid);
}

/* The caller holds the mutex. A failure is not tried a second time. */
static bool
is_running(void)
{
	if (helper.socket == -1 && obstacle == NULL)
		obstacle = start();
	return obstacle == NULL;
}

/*
 * The next thread may send while this one waits, so the helper is never idle.
 * The second lock is taken under the first, which keeps the answers in order.
 */
static int
ask(enum message_kind kind, int fd, const char *const *names)
{
	static pthread_mutex_t hearing = PTHREAD_MUTEX_INITIALIZER;
	int error = ENOTSUP;

	pthread_mutex_lock(&mutex);
	if (is_running())
		error = message_send(helper.socket, kind, names, fd) == -1
		    ? errno
		    : 0;
	pthread_mutex_lock(&hearing);
	pthread_mutex_unlock(&mutex);
	if (error == 0)
		error = message_answer(helper.socket, NULL);
	pthread_mutex_unlock(&hearing);
	return error;
}

const char *
ownership_obstacle(void)
{
	pthread_mutex_lock(&mutex);

	const char *found = is_running() ? NULL : obstacle;

	pthread_mutex_unlock(&mutex);
	return found;
}

/*
 * The helper has no power over a file whose group it cannot name, as in a
 * setgid folder. The group is put back afterwards, if you are a member.
 */
static int
take_from_other_group(const struct node *node)
{
	const int error = rpc_ask(MSG_REGROUP, node) == -1
	    ? errno
	    : ask(MSG_TAKE, node->fd, NULL);

	if (error != 0 || handle_chgrp(node->fd, node->st.st_gid) == 0)
		return error;
	return errno == EPERM ? 0 : errno;
}

int
ownership_take(const struct node *node)
{
	int error = ask(MSG_TAKE, node->fd, NULL);

	if (error == EPERM && node->st.st_gid != runner()->gid &&
	    node->st.st_gid != getgid())
		error = take_from_other_group(node);
	errno = error;
	return error == 0 ? 0 : -1;
}

void
ownership_take_many(const struct node *folder, const struct strings *names)
{
	if (names->count > 0)
		ask(MSG_TAKE, folder->fd, strings_words(names));
}

int
ownership_give(const struct node *node)
{
	return (errno = ask(MSG_GIVE, node->fd, NULL)) == 0 ? 0 : -1;
}

void
ownership_end(void)
{
	pthread_mutex_lock(&mutex);
	close_fd(&helper.socket);
	wait_for(helper.pid);
	helper.pid = -1;
	pthread_mutex_unlock(&mutex);
}
