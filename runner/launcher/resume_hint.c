#include <poll.h>

#include "base/escape.h"
#include "base/say.h"
#include "channel/conversation.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "runner/launcher/resume_hint.h"
#include "runner/plan/claude/arguments.h"

int
resume_hint_ask(const struct plan *plan, int channel)
{
	int ends[2];

	if (plan->home == NULL || !arguments_interactive(&plan->options))
		return -1;
	socket_pair(ends);
	if (message_send(
		channel, MSG_CONVERSATION, WORDS(plan->home), ends[1]) == -1)
		close_fd(&ends[0]);
	close_fd(&ends[1]);
	return ends[0];
}

/* Your options are repeated, since some choose where conversations are kept. */
void
resume_hint_give(const struct plan *plan, int socket)
{
	struct pollfd news = { .fd = socket, .events = POLLIN };
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	AUTO_STRINGS struct strings words = { 0 };

	if (poll(&news, 1, 0) != 1 ||
	    message_receive(socket, &message, REPLY_MAX) != 1 ||
	    message.words.count != 1 ||
	    !words_match(WORDS(ID_PATTERN), *message.words.items))
		return;
	for (size_t i = 0; i < arguments_ours(&plan->options); i++)
		strings_take(&words, shell_quote(plan->options.words.items[i]));
	strings_add_all(&words, WORDS("--resume", *message.words.items));

	AUTO_FREE char *line = strings_join(&words, " ");

	say("to resume this session, run instead: claude-safe %s", line);
}
