/* Finding the conversation that a session leaves behind. */
#pragma once

#include <time.h>

#include "channel/message.h"
#include "channel/request.h"

/* Starts as { 0 }. */
struct conversation {
	char *home; /* within the store; NULL if the launcher has not asked */
	int socket;
	struct timespec began;
};

/* Takes a MSG_CONVERSATION. */
void conversation_watch(struct conversation *, struct message *);
/* Sends the launcher its id, if Claude has saved one since. */
void conversation_report(const struct conversation *, const struct request *);
