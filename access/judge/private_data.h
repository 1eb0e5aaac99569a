/*
 * Some programs keep their data in a private folder, and refuse to start if its
 * mode is wider. An ACL for the runner would show in the mode.
 */
#pragma once

#include "access/walk/node.h"

bool is_private_data(const struct node *);
/* Whether a file of this name tells that its folder is such a one. */
bool marks_private_data(const char *name);
