/* The view once more, in Landlock, for whatever leads around the mounts. */
#pragma once

#include "channel/request.h"

void second_view_enforce(const struct request *);
