/* Where a session runs. Each platform has a file for this. */
#pragma once

#include <sys/types.h>

#include "channel/message.h"
#include "channel/request.h"
#include "runner/stand_ins.h"

struct sandbox {
	pid_t pid;
	int socket;  /* to init */
	int view;    /* the platform's hold on it; -1 if there is none */
	bool ending; /* init has hung up, and its status is on the way */
	struct stand_ins stand_ins;
};

/* For the launcher: prints the sandbox that the request would get. */
void sandbox_describe(const struct request *);

/* For the session helper. All of these die if they fail. */

/* Returns when init runs, in the view if the request has one. */
void sandbox_start(struct sandbox *, const struct request *);
/* Carries out a MSG_PIN. */
void sandbox_pin(struct sandbox *, const struct message *);
/* Kills all that is left, and gives the program's exit status. */
int sandbox_end(const struct sandbox *);

/* For init: tells the helper that it runs; and, later, locks itself in. */
void sandbox_greet(int socket, const struct request *);
void sandbox_enter(int socket, const struct request *);
/* In the process that is about to be the program: see login.h. */
void sandbox_give_login(const struct request *);
