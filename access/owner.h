/*
 * What only the runner can do to a file of its own, and asking it to. Its
 * answers are not trusted.
 */
#pragma once

#include <stdbool.h>

#include "access/node.h"

#define LEASES_MAX 32

/* Asks this helper from now on. With -1, one is started when it is needed. */
void owner_use(int socket);

/* Lets you edit the node. */
int owner_share(const struct node *);
/* The same by name, for a node that you cannot get hold of. */
int owner_reach(const struct node *);
/* Lets you empty the folder. */
int owner_open_folder(const struct node *);
/*
 * A regular file, open for reading, or -1. `*lease' is 0 if it is leased,
 * EAGAIN if it is in use, or else why the filesystem has no leases.
 */
int owner_open_file(const struct node *, int *lease);
/*
 * Gives named nodes of one folder their leased files as handles, in one round
 * trip, since each costs more than a copy. Some may be left without.
 */
void owner_lease(struct node *, size_t count);
/* Whether the session has renamed or linked anything since the node was born.
 */
bool owner_could_have_moved(const struct node *);
/* Notes that it is about to, or may just have. */
void owner_note_move(void);

/* The runner's side: answers one request. False at the end. */
bool owner_serve(int socket);
