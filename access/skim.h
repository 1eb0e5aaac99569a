/* What a sweep can do with a file before it has opened it. */
#pragma once

#include "access/settle.h"
#include "access/walk.h"

/* Whether the last sweep left a node of this folder granted, as it still is. */
bool is_untouched(
    const struct stop *folder, const struct node *, const struct ruling *);

/* walk_children(), but for the untouched files, which are only counted. */
int skim_children(struct stop *folder, visit_fn *, size_t *spared);
