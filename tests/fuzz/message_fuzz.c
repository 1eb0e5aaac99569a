/*
 * What the runner's side sends, as the launcher takes it: the framing, the
 * answers, the relayed calls and the proxy's refusals.
 */
#include <sys/mman.h>

#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "runner/monitor/refusals.h"
#include "runner/monitor/relay.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

/* In place of the project's policy, so that every call gets through. */
bool
monitor_allows(struct monitor *monitor, const char *path, const struct stat *st,
    bool patient)
{
	(void)monitor, (void)path, (void)st, (void)patient;
	return true;
}

static void
check_printable(const char *text)
{
	while (*text != '\0')
		if (!isprint((unsigned char)*text++))
			abort();
}

/* In place of the log. The same text is shown on the terminal. */
void
log_record(const char *kind, const char *project, const char *subject,
    const char *advice)
{
	(void)kind, (void)project;
	check_printable(subject);
	check_printable(advice);
}

static void
relay_to_file(struct message *message)
{
	struct stat st;

	message->fd = memfd_create("yours", MFD_CLOEXEC);
	relay(NULL, message);
	if (fstat(message->fd, &st) == -1 ||
	    (st.st_mode & (S_ISUID | S_ISGID)) != 0)
		abort();
}

static int
socket_holding(const uint8_t *data, size_t size)
{
	int ends[2];

	socket_pair(ends);
	if (write_all(ends[1], data, size) == -1)
		abort();
	close_fd(&ends[1]);
	return ends[0];
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct refusals refusals;

	if (size > REPLY_MAX)
		return 0;

	AUTO_CLOSE int answer = socket_holding(data, size);
	AUTO_CLOSE int stream = socket_holding(data, size);
	AUTO_MESSAGE struct message message = NO_MESSAGE;

	if (message_answer(answer, NULL) < 0)
		abort();
	while (message_receive(stream, &message, REPLY_MAX) == 1)
		if (message.kind == MSG_REFUSED)
			refusal_note(&refusals, &message, "/project");
		else if (message.kind == MSG_CHMOD ||
		    message.kind == MSG_UTIMES)
			relay_to_file(&message);
	return 0;
}
