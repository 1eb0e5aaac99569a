/*
 * Asking the runner to do what only it can to a file of its own. Its answers
 * are not trusted. Failure is -1, with errno.
 */
#pragma once

#include "access/acl/rights.h"
#include "access/walk/node.h"
#include "channel/message.h"

/* Asks this helper from now on. With -1, one is started when it is needed. */
void rpc_use(int socket);

/* For the requests in channel/message.h that take a file and return none. */
int rpc_ask(enum message_kind, const struct node *);
/* MSG_OPEN by name, which also unlocks the file on macOS. */
int rpc_reach(const struct node *);
/* Lets you change a folder, whether it is the runner's or yours. */
int rpc_open_up(const struct node *folder);
int rpc_hand_down(const struct node *folder, enum access);
/* Makes what the file holds the stand-in for its path. */
int rpc_keep(const struct node *);
/* Has the stand-in for a path start afresh. ENOENT if there is none at all. */
int rpc_discard(const char *path);
/* A regular file, open for reading. `has_writer' may be NULL. */
int rpc_read(const struct node *, bool *has_writer);
