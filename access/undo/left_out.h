/* Dependency and build folders, which a save leaves out. */
#pragma once

#include "access/walk/node.h"
#include "base/table.h"

/* Whether a folder has the name of one. */
bool has_build_name(const struct node *);
/* Whether a tool's own file, in it or beside it, shows that it is one. */
bool has_build_marker(const struct node *);
/* Adds the folders of such a name that hold a file that a checkout tracks. */
void tracked_build_folders(const char *top, struct table *);
