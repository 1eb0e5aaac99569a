/*
 * Asking the runner to do what only it can to a file of its own. Its answers
 * are not trusted. Failure is -1, with errno.
 */
#pragma once

#include "access/node.h"
#include "access/rights.h"
#include "channel/message.h"

/* Asks this helper from now on. With -1, one is started when it is needed. */
void owner_use(int socket);

/* For the requests in channel/message.h that take a file and return none. */
int owner_ask(enum message_kind, const struct node *);
/* MSG_OPEN by name, which also unlocks the file on macOS. */
int owner_reach(const struct node *);
/* Lets you change a folder, whether it is the runner's or yours. */
int owner_open_up(const struct node *folder);
int owner_hand_down(const struct node *folder, enum access);
/* Makes what the file holds the stand-in for its path. */
int owner_keep(const struct node *);
/* A regular file, open for reading. `has_writer' may be NULL. */
int owner_read(const struct node *, bool *has_writer);
