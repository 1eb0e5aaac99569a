/*
 * Reading what a guarded file holds, and writing that to a new file of yours.
 */
#pragma once

#include "access/acl/rights.h"
#include "access/walk/node.h"
#include "policy/accepted.h"

/*
 * This reads a held file too. If its owner may not read it, its mode is changed
 * for a moment, which a watch reports. `has_writer' may be NULL.
 */
struct content content_read(const struct node *, bool *has_writer);
/* The same for a regular file of any size. -1 with errno. */
int content_open(const struct node *, bool *has_writer);

/* Applies the mode that a file had before we closed it. 0 changes nothing. */
void content_take_mode(struct content *, mode_t);

/*
 * The new file is sealed, and the runner has `access' to it. With `old', it
 * replaces that very file only, and takes its times. -1 with errno.
 */
int content_write(const struct node *folder, const char *name,
    const struct content *, enum access, const struct node *old);
