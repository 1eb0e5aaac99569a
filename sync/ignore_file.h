/* Planning the change to one ignore file. A session may have planted it. */
#pragma once

#include "policy/deny.h"
#include "sync/change.h"

/* `project' is resolved. Dies if the file cannot safely be changed. */
struct change ignore_file_plan(const char *project, const char *name,
    const struct policy *, bool exceptions);
