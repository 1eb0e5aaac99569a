/*
 * Reading what a guarded file holds, and writing that to a new file of yours.
 */
#pragma once

#include "access/acl/rights.h"
#include "access/walk/node.h"
#include "policy/accepted.h"

/*
 * This reads a held file too. One whose owner may not read it is opened for a
 * moment, which a watch takes for a change. `has_writer' may be NULL.
 */
struct content content_read(const struct node *, bool *has_writer);

/* For a file that has been closed by its mode, which was this one; or 0. */
void content_take_mode(struct content *, mode_t);

/*
 * The new file is sealed, and the runner has `access' to it. With `old', it
 * replaces that very file only, and takes its times. -1 with errno.
 */
int content_write(const struct node *folder, const char *name,
    const struct content *, enum access, const struct node *old);
