#include <unistd.h>

#include "base/path.h"
#include "base/say.h"
#include "channel/errand.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "runner/ask/ask.h"

struct reply
ask(const char *const *words)
{
	const char *path = env(ERRAND_VARIABLE);
	const int socket = path != NULL ? socket_connect(path) : -1;
	AUTO_MESSAGE struct message reply = NO_MESSAGE;

	/* An inner sandbox, or a bare environment, hides the socket. */
	if (socket == -1)
		return (struct reply){ -1, false, true,
			xstrdup("this command cannot reach the launcher") };
	if (message_send(socket, MSG_ERRAND, words, -1) == -1 ||
	    message_receive(socket, &reply, ERRAND_MAX) != 1 ||
	    reply.words.count != 2)
		return (struct reply){
			socket, false, true,
			xstrdup(
			    "the launcher did not answer: it is busy, or the user's program took too long")
		};
	return (struct reply){ socket, equal(reply.words.items[0], OUTCOME_YES),
		equal(reply.words.items[0], OUTCOME_NO),
		xstrdup(reply.words.items[1]) };
}

void
run_real(const char *name, char **argv)
{
	AUTO_STRINGS struct strings folders = { 0 };

	strings_split(&folders, env("PATH"), ":");
	argv[0] = (char *)name;
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_FREE char *path = path_join(folders.items[i], name);

		if (!ends_with(folders.items[i], "/" SHIM_FOLDER))
			execv(path, argv);
	}
	die("%s is not installed", name);
}
