#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "access/owner.h"
#include "access/replace.h"
#include "access/rights.h"
#include "base/file.h"
#include "channel/message.h"
#include "channel/sudo.h"

/* For a call that is noted before a file's birth, and runs after it. */
#define MOVE_NS 100000000L

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int helper = -1;
static struct timespec moves_over;

void
owner_use(int socket)
{
	close_fd(&helper);
	helper = socket;
}

static void
take_turn(void)
{
	static const struct run_options alone = {
		.folder = "/", .no_input = true, .detached = true
	};

	pthread_mutex_lock(&mutex);
	if (helper == -1)
		helper = helper_as_runner("owner", &alone).socket;
}

static int
ask(enum message_kind kind, const struct node *node, const char *const *child,
    int *fd)
{
	take_turn();

	const int error = message_send(helper, kind, child, node->fd) == -1
	    ? errno
	    : message_answer(helper, fd);

	pthread_mutex_unlock(&mutex);
	return error;
}

int
owner_share(const struct node *node)
{
	return (errno = ask(MSG_SHARE, node, NULL, NULL)) == 0 ? 0 : -1;
}

int
owner_reach(const struct node *node)
{
	errno = ask(MSG_SHARE, node->parent, WORDS(node->name), NULL);
	return errno == 0 ? 0 : -1;
}

int
owner_open_folder(const struct node *node)
{
	return (errno = ask(MSG_OPEN, node, NULL, NULL)) == 0 ? 0 : -1;
}

int
owner_open_file(const struct node *node, int *lease)
{
	AUTO_CLOSE int fd = -1;
	struct stat st;

	if (node->leased) {
		*lease = 0;
		return fcntl(node->fd, F_DUPFD_CLOEXEC, 0);
	}
	errno = *lease = ask(MSG_OPEN, node, NULL, &fd);
	if (fd == -1 || fstat(fd, &st) == -1)
		return -1;
	if (same_file(&st, &node->st))
		return steal_fd(&fd);
	errno = EPROTO;
	return -1;
}

void
owner_note_move(void)
{
	moves_over = time_soon(MOVE_NS);
}

static bool
was_there_for_a_move(int fd)
{
	return is_later(moves_over, handle_birth(fd));
}

bool
owner_could_have_moved(const struct node *node)
{
	return was_there_for_a_move(node->fd) ||
	    ask(MSG_UNMOVED, node, NULL, NULL) != 0;
}

void
owner_lease(struct node *nodes, size_t count)
{
	const char *names[LEASES_MAX + 1] = { NULL };
	AUTO_MESSAGE struct message answer = NO_MESSAGE;

	for (size_t i = 0; i < count; i++)
		names[i] = nodes[i].name;
	take_turn();
	if (message_send(helper, MSG_LEASE, names, nodes->parent->fd) == 0)
		for (size_t i = 0;
		     i < count && message_receive(helper, &answer, 0) == 1; i++)
			nodes[i].fd = steal_fd(&answer.fd);
	pthread_mutex_unlock(&mutex);
	for (struct node *node = nodes; node < nodes + count; node++) {
		const struct stat named = node->st;

		node->leased = node->fd != -1 &&
		    fstat(node->fd, &node->st) == 0 &&
		    same_file(&named, &node->st);
	}
}

static int
lease_named(int dir, const char *name)
{
	AUTO_CLOSE int fd = openat(dir, name,
	    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	return fd != -1 && lease_take(fd) == 0 ? steal_fd(&fd) : -1;
}

/* They are all leased first, so that the launcher wakes only once. */
static bool
serve_leases(int socket, const struct message *request)
{
	const size_t count = request->words.count;
	int fds[LEASES_MAX];
	bool sent = true;

	if (count > LEASES_MAX)
		return false;
	for (size_t i = 0; i < count; i++)
		fds[i] = lease_named(request->fd, request->words.items[i]);
	for (size_t i = 0; i < count; i++) {
		sent =
		    sent && message_send(socket, MSG_LEASE, NULL, fds[i]) == 0;
		close_fd(&fds[i]);
	}
	return sent;
}

static int
open_leased(int handle, mode_t mode, int *fd)
{
	const bool closed = (mode & S_IRUSR) == 0;

	if (closed && handle_chmod(handle, mode | S_IRUSR) == -1)
		return -1;
	*fd = handle_open(handle, O_RDONLY);
	if ((closed && handle_chmod(handle, mode) == -1) || *fd == -1)
		return -1;
	return lease_take(*fd);
}

static int
serve(const struct message *request, int *fd)
{
	const bool all = request->kind == MSG_OPEN;
	struct stat st;

	if (request->kind == MSG_UNMOVED) {
		errno = EBUSY;
		return was_there_for_a_move(request->fd) ? -1 : 0;
	}
	if (request->words.count == 1)
		return rights_share_at(request->fd, request->words.items[0]);
	if (fstat(request->fd, &st) == -1)
		return -1;
	if (st.st_uid != getuid() ||
	    !(S_ISREG(st.st_mode) || S_ISDIR(st.st_mode))) {
		errno = EPERM;
		return -1;
	}
	if (all && S_ISREG(st.st_mode))
		return open_leased(request->fd, st.st_mode & ALLPERMS, fd);
	if (all && (st.st_mode & S_ISVTX) != 0 &&
	    handle_chmod(
		request->fd, st.st_mode & ALLPERMS & ~(mode_t)S_ISVTX) == -1)
		return -1;

	AUTO_FREE struct rights *rights = rights_read(request->fd, &st);

	if (rights == NULL)
		return -1;
	return !all && rights_private(rights) ? 0 : rights_share(rights, all);
}

bool
owner_serve(int socket)
{
	AUTO_MESSAGE struct message request = NO_MESSAGE;
	AUTO_CLOSE int fd = -1;

	if (message_receive(socket, &request, REPLY_MAX) != 1)
		return false;
	if (request.kind == MSG_LEASE)
		return serve_leases(socket, &request);

	const int error = serve(&request, &fd) == -1 ? errno : 0;

	return message_send_number(socket, MSG_ANSWER, (uint64_t)error, fd) ==
	    0;
}
