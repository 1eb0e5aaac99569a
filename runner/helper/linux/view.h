#pragma once

#include "channel/request.h"

/* Makes the links that bubblewrap has left, and the view's root read-only. */
void view_finish(int namespace, const struct request *);
