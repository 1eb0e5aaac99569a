/* Where a session runs. Each platform has a file for this. */
#pragma once

#include <sys/types.h>

#include "channel/message.h"
#include "channel/request.h"
#include "runner/helper/stand_ins.h"

struct sandbox {
	pid_t pid;
	int socket;  /* to init */
	int view;    /* the platform's hold on it; -1 if there is none */
	bool ending; /* init has hung up, and its status is on the way */
	struct stand_ins stand_ins;
	struct strings opened; /* the folders that are under OPENED */
};

/* All of these die if they fail. */

/* Returns when init runs, in the view if the request has one. */
void sandbox_start(struct sandbox *, const struct request *);
/* Carries out a MSG_PIN. */
void sandbox_pin(struct sandbox *, const struct message *);
/* Carries out a MSG_MOUNT. This one answers with its failure instead. */
void sandbox_mount(struct sandbox *, const struct message *);
/* Kills all that is left, and gives the program's exit status. */
int sandbox_end(const struct sandbox *);
