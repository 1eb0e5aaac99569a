/*
 * The session's chmod, chown and utimes calls. A chmod or utimes on a file of
 * yours goes to the monitor, which decides: see runner/monitor/relay.h. A call
 * that cannot be decoded is left to the kernel, which gives the session nothing
 * that it did not have.
 */
#pragma once

#include <sys/types.h>

#include "channel/message.h"

struct calls {
	int listener; /* -1 until init has sent it */
	uid_t person;
	bool waiting; /* for the launcher's answer to call `id' */
	uint64_t id;
};

/* `events' are those that poll(2) gave for the listener. */
void calls_serve(struct calls *, int launcher, short events);
void calls_answer(struct calls *, const struct message *);
