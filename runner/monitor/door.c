#include <sys/socket.h>
#include <sys/time.h>

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/socket.h"
#include "runner/monitor/door.h"
#include "runner/monitor/folders.h"

/* The project is not watched while we wait for a caller. */
#define CALLER_SECONDS 1

static bool
widen(struct running *running, const char *name, const char *value)
{
	struct network *network = &running->network;

	if (errand_named(name) != ERRANDS)
		return errands_switch(&running->errands, errand_named(name),
		    true, running->channel);
	if (equal(name, "allow") || equal(name, "ro-allow"))
		return folder_open(running, value,
		    equal(name, "allow") ? GRANT_WRITE : GRANT_READ);
	if (!running->plan->network.walled)
		return true;
	if (equal(name, "network-allow"))
		return network_allow(network, value);
	if (equal(name, "forward"))
		return network_forward(network, value);
	if (equal(name, "publish"))
		return network_publish(network, value);
	return say_error("a running session cannot gain --%s", name);
}

static bool
narrow(struct running *running, const char *name, const char *value)
{
	if (errand_named(name) != ERRANDS)
		return errands_switch(&running->errands, errand_named(name),
		    false, running->channel);
	return running->plan->network.walled && equal(name, "network-allow") &&
	    network_disallow(&running->network, value);
}

/* Our standard error is Claude's screen, so what we say goes to the caller. */
static void
carry_out(struct running *running, const struct message *request, int caller)
{
	AUTO_CLOSE int own = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	AUTO_FREE char *path = path_join(you()->state, "said.XXXXXX");
	AUTO_CLOSE int said = mkstemp(path);
	char *const *words = request->words.items;

	if (said == -1 || unlink(path) == -1 || request->words.count != 2 ||
	    own == -1 || dup2(said, STDERR_FILENO) == -1)
		return;

	const bool done = (request->kind == MSG_WIDEN ? widen : narrow)(
	    running, words[0], words[1]);

	if (dup2(own, STDERR_FILENO) == -1)
		die_errno("dup2");

	AUTO_FREE char *text = lseek(said, 0, SEEK_SET) == 0
	    ? read_fd(said, REPLY_MAX, NULL)
	    : NULL;

	(void)message_send(caller, request->kind,
	    WORDS(done ? "done" : "", text != NULL ? text : ""), -1);
}

static int
admit(int door)
{
	const struct timeval limit = { .tv_sec = CALLER_SECONDS };
	AUTO_CLOSE int caller = socket_accept(door);
	uid_t uid;

	if (caller == -1 || socket_peer(caller, &uid) == -1 ||
	    uid != you()->uid ||
	    setsockopt(
		caller, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit)) ||
	    setsockopt(caller, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)))
		return -1;
	return steal_fd(&caller);
}

/* A caller that has left needs no answer, so sending may fail. */
void
door_answer(struct running *running)
{
	AUTO_CLOSE int caller = admit(running->door);
	AUTO_MESSAGE struct message request = NO_MESSAGE;
	AUTO_STRINGS struct strings pairs = { 0 };

	if (caller == -1 || message_receive(caller, &request, REPLY_MAX) != 1)
		return;
	if (request.kind == MSG_WIDEN || request.kind == MSG_NARROW) {
		carry_out(running, &request, caller);
		return;
	}
	refusals_standing(&running->network.refusals, &pairs);
	(void)message_send(caller, MSG_RECALL, strings_words(&pairs), -1);
}
