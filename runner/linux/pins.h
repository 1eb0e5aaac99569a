/* Working on a view from outside, by its mount namespace. */
#pragma once

#include "channel/request.h"

/*
 * Makes the links that bubblewrap has left, masks the login, and makes the root
 * read-only.
 */
void view_finish(int namespace, const struct request *);
