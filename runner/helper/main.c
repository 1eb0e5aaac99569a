/*
 * libexec/session, the session helper. It runs outside the view as the runner,
 * or as you with --no-account. It starts the session, serves it, and ends it
 * when the monitor is gone.
 */
#include <sys/wait.h>

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "access/acl/rights.h"
#include "base/say.h"
#include "base/signals.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/status.h"
#include "channel/sudo.h"
#include "runner/helper/calls.h"
#include "runner/helper/conversation.h"
#include "runner/helper/home_links.h"
#include "runner/helper/job.h"
#include "runner/helper/proxy.h"
#include "runner/helper/rpc.h"
#include "runner/helper/sandbox.h"
#include "runner/helper/store.h"

/* Whom we hear from. The monitor takes over the launcher's socket. */
enum {
	LAUNCHER,
	INIT,
	JOB,
	RPC,
	CALLS,
	PEERS
};

struct session {
	struct request request;
	struct sandbox sandbox;
	struct job job;
	struct calls calls;
	struct conversation conversation;
	pid_t proxy;
	struct pollfd peers[PEERS];
};

static void
pass_on(const struct message *message, int socket)
{
	message_send(socket, message->kind, strings_words(&message->words), -1);
}

static void
from_launcher(struct session *session, struct message *message)
{
	const int init = session->peers[INIT].fd;

	if (message->kind == MSG_PIN)
		sandbox_pin(&session->sandbox, message);
	else if (message->kind == MSG_MOUNT)
		sandbox_mount(&session->sandbox, message);
	else if (message->kind == MSG_STORE && message->words.count == 2)
		store_put(&session->request, message->words.items[0],
		    message->words.items[1]);
	else if (message->kind == MSG_TRANSCRIPT && message->words.count == 1)
		store_copy(
		    &session->request, message->words.items[0], message->fd);
	else if (message->kind == MSG_CONVERSATION)
		conversation_watch(&session->conversation, message);
	else if (message->kind == MSG_START)
		message_send_number(
		    init, MSG_START, session->job.foreground, -1);
	else if (message->kind == MSG_ANSWER)
		calls_answer(&session->calls, message);
	else if (message->kind == MSG_SIGNAL)
		pass_on(message, init);
}

/*
 * init shares the view with the session, so we accept only three messages from
 * it.
 */
static void
from_init(struct session *session, struct message *message)
{
	if (message->kind == MSG_STOPPED)
		pass_on(message, session->peers[JOB].fd);
	else if (message->kind == MSG_CALLS && session->calls.listener == -1)
		session->calls.listener = steal_fd(&message->fd);
	else if (message->kind == MSG_ERRANDS)
		message_send(session->peers[LAUNCHER].fd, MSG_ERRANDS, NULL,
		    message->fd);
}

/* False when the session is over. */
static bool
hear(struct session *session, size_t peer)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	struct pollfd *from = &session->peers[peer];

	if (peer == CALLS) {
		calls_serve(&session->calls, session->peers[LAUNCHER].fd,
		    from->revents);
		return true;
	}
	if (peer == RPC) {
		if (!rpc_serve(from->fd))
			close_fd(&from->fd);
		return true;
	}
	if (message_receive(from->fd, &message,
		peer == LAUNCHER ? REQUEST_MAX : REPLY_MAX) != 1) {
		session->sandbox.ending = peer == INIT;
		return false;
	}
	if (peer == LAUNCHER)
		from_launcher(session, &message);
	else if (peer == INIT)
		from_init(session, &message);
	else
		pass_on(&message, session->peers[INIT].fd);
	return true;
}

static void
serve(struct session *session)
{
	for (;;) {
		/*
		 * One call at a time goes to the launcher, so sending never
		 * blocks.
		 */
		session->peers[CALLS].fd =
		    session->calls.waiting ? -1 : session->calls.listener;
		if (poll(session->peers, PEERS, -1) == -1 && errno != EINTR)
			die_errno("poll");
		for (size_t peer = 0; peer < PEERS; peer++)
			if (session->peers[peer].revents != 0 &&
			    !hear(session, peer))
				return;
	}
}

static void
greet(struct session *session, int launcher)
{
	int rpc[2];

	socket_pair(rpc);
	if (message_send_number(launcher, MSG_ANSWER, 0, rpc[1]) == -1)
		die_errno("the launcher is gone");
	close_fd(&rpc[1]);
	session->peers[LAUNCHER].fd = launcher;
	session->peers[INIT].fd = session->sandbox.socket;
	session->peers[JOB].fd = session->job.socket;
	session->peers[RPC].fd = rpc[0];
	for (size_t peer = 0; peer < PEERS; peer++)
		session->peers[peer].events = POLLIN;
}

int
main(int argc, char **argv)
{
	static struct session session = { .calls.listener = -1 };
	uid_t person;
	int way = -1;

	say_as("claude-safe", OUR_FAILURE);

	int launcher = helper_connect(argc, argv, &person);

	job_split(&session.job, &launcher, person != getuid());
	signals_set(SIGNALS(SIGPIPE, SIGTTOU), SIG_IGN);
	request_receive(launcher, &session.request);
	if (!rights_between(person, getuid(), getgid()))
		return OUR_FAILURE;
	session.calls.person = person;

	/*
	 * The proxy starts first, since it takes as long to load as the view to
	 * make.
	 */
	if (session.request.settings[SET_NETWORK] != NULL)
		session.proxy = proxy_start(launcher, &way);

	/* An environment's root shell has no home in the store. */
	const bool has_home = session.request.settings[SET_STORE] != NULL;

	if (has_home) {
		home_links_clear(&session.request);
		store_prepare(&session.request);
		home_links_make(&session.request);
	}
	sandbox_start(&session.sandbox, &session.request);
	session.sandbox.stand_ins.store = session.request.settings[SET_STORE];
	if (way != -1 &&
	    message_send(session.sandbox.socket, MSG_NETWORK, NULL, way) == -1)
		die_errno("the session did not start");
	close_fd(&way);
	greet(&session, launcher);
	serve(&session);
	proxy_stop(session.proxy);

	const int status = sandbox_end(&session.sandbox);

	if (session.request.settings[SET_CONFINE] == NULL &&
	    session.request.settings[SET_ERRANDS] != NULL)
		unlink(session.request.settings[SET_ERRANDS]);
	stand_ins_report(&session.sandbox.stand_ins);
	if (has_home)
		store_finish(&session.request);
	conversation_report(&session.conversation, &session.request);
	return status;
}
