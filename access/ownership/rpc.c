#include <errno.h>
#include <pthread.h>

#include "access/ownership/rpc.h"
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "channel/stand_in.h"
#include "channel/sudo.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int helper = -1;
/* sudo has refused once, and is not asked again for each file. */
static bool unreachable;

void
rpc_use(int socket)
{
	close_fd(&helper);
	helper = socket;
}

static int
exchange(
    enum message_kind kind, int file, const char *const *words, int *answer)
{
	static const struct run_options alone = {
		.folder = "/", .no_input = true, .detached = true
	};

	if (helper == -1 && !unreachable)
		helper = helper_try_as_runner("owner", &alone).socket;
	unreachable = helper == -1;
	if (unreachable)
		return ECONNREFUSED;
	return message_send(helper, kind, words, file) == -1
	    ? errno
	    : message_answer(helper, answer);
}

/* A session's helper ends with the session, perhaps before we have heard. */
static int
ask(enum message_kind kind, int file, const char *const *words, int *answer)
{
	pthread_mutex_lock(&mutex);

	int error = exchange(kind, file, words, answer);

	if (error == EPIPE || error == ECONNRESET) {
		close_fd(&helper);
		error = exchange(kind, file, words, answer);
	}
	pthread_mutex_unlock(&mutex);
	errno = error;
	return error == 0 ? 0 : -1;
}

/* On macOS you cannot get hold of a file that you may not read. */
static int
ask_about(enum message_kind kind, const struct node *node, int *answer)
{
	return node->fd != -1
	    ? ask(kind, node->fd, NULL, answer)
	    : ask(kind, node->parent->fd, WORDS(node->name), answer);
}

int
rpc_ask(enum message_kind kind, const struct node *node)
{
	return ask_about(kind, node, NULL);
}

int
rpc_reach(const struct node *node)
{
	return ask(MSG_OPEN, node->parent->fd, WORDS(node->name), NULL);
}

int
rpc_open_up(const struct node *folder)
{
	return owned_by_runner(folder)
	    ? rpc_ask(MSG_OPEN, folder)
	    : handle_chmod(folder->fd, folder->st.st_mode | S_IRWXU);
}

int
rpc_hand_down(const struct node *folder, enum access access)
{
	AUTO_FREE char *number = format("%d", (int)access);

	return ask(MSG_HAND_DOWN, folder->fd, WORDS(number), NULL);
}

static int
ask_about_stand_in(enum message_kind kind, int file, const char *path)
{
	AUTO_FREE char *folder = path_join(runner()->home, STAND_INS);
	AUTO_FREE char *name = stand_in_name(path);

	return ask(kind, file, WORDS(folder, name), NULL);
}

int
rpc_keep(const struct node *node)
{
	return ask_about_stand_in(MSG_KEEP, node->fd, node->path);
}

int
rpc_discard(const char *path)
{
	return ask_about_stand_in(MSG_DISCARD, -1, path);
}

int
rpc_read(const struct node *node, bool *has_writer)
{
	AUTO_CLOSE int fd = -1;
	const bool busy = ask_about(MSG_READ, node, &fd) == -1;
	struct stat st;

	if (has_writer != NULL)
		*has_writer = busy;
	if (fd == -1 || fstat(fd, &st) == -1)
		return -1;
	if (same_file(&st, &node->st))
		return steal_fd(&fd);
	errno = ENOENT;
	return -1;
}
