#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "network/peer.h"

#define GLANCE_MS 1000

size_t
buffer_length(const struct buffer *buffer)
{
	return buffer->end - buffer->start;
}

void
buffer_set(struct buffer *buffer, char *text)
{
	buffer->data = text;
	buffer->start = 0;
	buffer->end = strlen(text);
}

void
buffer_drop(struct buffer *buffer, size_t count)
{
	buffer->start += count;
	if (buffer->start == buffer->end)
		buffer_clear(buffer);
}

void
buffer_clear(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

static void
make_room(struct buffer *buffer)
{
	const size_t length = buffer_length(buffer);

	buffer->data = xreallocarray(buffer->data, HEAD_MAX, 1);
	memmove(buffer->data, buffer->data + buffer->start, length);
	buffer->start = 0;
	buffer->end = length;
}

bool
peer_read(struct peer *peer)
{
	struct buffer *input = &peer->input;
	const size_t room = HEAD_MAX - buffer_length(input);

	if (!peer->readable || peer->ended || room == 0)
		return false;
	make_room(input);

	char *space = input->data + input->end;
	const ssize_t got = peer->tls != NULL
	    ? dial_receive(peer->tls, space, room)
	    : recv(peer->fd, space, room, 0);

	if (got == -1 && errno != EAGAIN && errno != EINTR)
		peer->broken = true;
	peer->ended = got == 0 || (got == -1 && peer->broken);
	/* Read again, since TLS may hold bytes that poll(2) cannot see. */
	peer->readable = got > 0;
	if (got > 0)
		input->end += (size_t)got;
	buffer_drop(input, 0);
	return got > 0 || peer->ended;
}

size_t
peer_write(struct peer *peer, struct buffer *buffer, uint64_t limit)
{
	const size_t held = buffer_length(buffer);
	size_t length = limit < held ? (size_t)limit : held;

	if (length == 0 || (peer->blocked && !peer->broken))
		return 0;
	if (!peer->broken) {
		const char *data = buffer->data + buffer->start;
		const ssize_t sent = peer->tls != NULL
		    ? dial_send(peer->tls, data, length)
		    : send(peer->fd, data, length, 0);

		if (sent == -1 && errno != EAGAIN && errno != EINTR) {
			peer->broken = true;
		} else {
			peer->blocked = sent != (ssize_t)length;
			length = sent > 0 ? (size_t)sent : 0;
		}
	}
	buffer_drop(buffer, length);
	return length;
}

void
peer_shut(struct peer *peer)
{
	if (!peer->shut && shutdown(peer->fd, SHUT_WR) == -1)
		peer->broken = true;
	peer->shut = true;
}

void
peer_close(struct peer *peer)
{
	dial_free(peer->tls);
	close_fd(&peer->fd);
	buffer_clear(&peer->input);
	*peer = (struct peer)NO_PEER;
}

/* poll(2) on macOS says nothing of a socket unless it is asked for an event. */
static bool
is_unheard(const struct pollfd *fd)
{
	return POLL_CLOSED == 0 && fd->events == 0;
}

static bool
has_failed(int fd)
{
	int error;
	socklen_t size = sizeof(error);

	return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size) == -1 ||
	    error != 0;
}

size_t
peer_watch(
    const struct peer *peer, bool wanted, struct pollfd *fd, int64_t *deadline)
{
	const bool reading = wanted && !peer->ended;
	const bool writing = peer->blocked && !peer->broken;

	if (peer->fd == -1)
		return 0;
	/*
	 * An idle socket is watched for a reset, unless POLLHUP would never
	 * stop.
	 */
	if (!reading && !writing && (peer->shut || peer->broken))
		return 0;
	*fd = (struct pollfd){ .fd = peer->fd,
		.events =
		    (short)((reading ? POLLIN : 0) | (writing ? POLLOUT : 0)) };
	if (is_unheard(fd)) {
		/*
		 * Wake at a whole second, so that other work cannot keep
		 * putting the check off.
		 */
		const int64_t next = (now_ms() / GLANCE_MS + 1) * GLANCE_MS;

		if (next < *deadline)
			*deadline = next;
	}
	return 1;
}

void
peer_notice(struct peer *peer, const struct pollfd *fds, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (fds[i].fd != peer->fd)
			continue;

		const int events = is_unheard(&fds[i]) && has_failed(peer->fd)
		    ? POLLERR
		    : fds[i].revents;

		if (events & (POLLIN | POLLHUP | POLLERR))
			peer->readable = true;
		if (events & (POLLOUT | POLLHUP))
			peer->blocked = false;
		if (events & POLLERR ||
		    ((events & POLL_CLOSED) != 0 && !peer->shut))
			peer->broken = true;
	}
}
