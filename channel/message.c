#include <sys/socket.h>

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>

#include "channel/message.h"
#include "channel/socket.h"

/* How long the rest of a message may take, once it has begun. */
#define PATIENCE_MS 10000
#define ERRNO_MAX 4095

/* `length' bytes follow the header: the words, each ending in a NUL. */
struct header {
	uint32_t kind;
	uint32_t length;
};

int
message_send(
    int socket, enum message_kind kind, const char *const *words, int fd)
{
	size_t length = 0;

	for (size_t i = 0; words != NULL && words[i] != NULL; i++)
		length += strlen(words[i]) + 1;
	if (length > REQUEST_MAX) {
		errno = E2BIG;
		return -1;
	}

	const struct header header = { kind, (uint32_t)length };
	AUTO_FREE char *frame = xcalloc(sizeof(header) + length, 1);
	char *out = frame + sizeof(header);

	memcpy(frame, &header, sizeof(header));
	for (size_t i = 0; words != NULL && words[i] != NULL; i++)
		out = stpcpy(out, words[i]) + 1;
	for (const char *next = frame; next < out;) {
		const ssize_t sent = socket_send(socket, next,
		    (size_t)(out - next), next == frame ? fd : -1);

		if (sent == -1 && errno != EINTR)
			return -1;
		if (sent > 0)
			next += sent;
	}
	return 0;
}

int
message_send_number(int socket, enum message_kind kind, uint64_t number, int fd)
{
	AUTO_FREE char *word = format("%" PRIu64, number);

	return message_send(socket, kind, WORDS(word), fd);
}

static int
malformed(void)
{
	errno = EPROTO;
	return -1;
}

static int
receive_rest(int socket, char *data, size_t length, int *fd)
{
	struct pollfd peer = { .fd = socket, .events = POLLIN };

	while (length > 0) {
		const int ready = poll(&peer, 1, PATIENCE_MS);
		const ssize_t got = ready > 0
		    ? socket_receive(socket, data, length, fd)
		    : ready;

		if (got == 0)
			return malformed();
		if (got == -1 && errno != EINTR)
			return -1;
		if (got > 0) {
			data += got;
			length -= (size_t)got;
		}
	}
	return 0;
}

static int
receive_words(int socket, struct message *message, size_t length)
{
	AUTO_FREE char *body = xcalloc(length, 1);

	if (receive_rest(socket, body, length, &message->fd) == -1)
		return -1;
	if (length > 0 && body[length - 1] != '\0')
		return malformed();
	for (size_t at = 0; at < length; at += strlen(body + at) + 1)
		strings_add(&message->words, body + at);
	return 1;
}

int
message_receive(int socket, struct message *message, size_t limit)
{
	struct header header;
	ssize_t got;

	message_free(message);
	do
		got = socket_receive(
		    socket, &header, sizeof(header), &message->fd);
	while (got == -1 && errno == EINTR);
	if (got == 0 || (got == -1 && errno == ECONNRESET))
		return 0;
	if (got == -1 ||
	    receive_rest(socket, (char *)&header + got,
		sizeof(header) - (size_t)got, &message->fd) == -1)
		return -1;
	if (header.kind >= MSG_KINDS || header.length > limit)
		return malformed();
	message->kind = (enum message_kind)header.kind;
	return receive_words(socket, message, header.length);
}

int
message_answer(int socket, int *fd)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;
	uint64_t error;

	if (message_receive(socket, &answer, REPLY_MAX) != 1)
		return EPIPE;
	if (answer.kind != MSG_ANSWER ||
	    !message_number(&answer, 0, ERRNO_MAX, &error))
		return EPROTO;
	if (fd != NULL)
		*fd = steal_fd(&answer.fd);
	return (int)error;
}

bool
message_number(
    const struct message *message, size_t word, uint64_t max, uint64_t *number)
{
	return word < message->words.count &&
	    parse_number(message->words.items[word], max, number);
}

void
message_free(struct message *message)
{
	strings_free(&message->words);
	close_fd(&message->fd);
}
