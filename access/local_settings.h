/*
 * A project's .claude/settings.local.json. Claude saves "always allow" there,
 * so a session has to write it; but it can also hold hooks, which a plain
 * claude would run as you.
 */
#pragma once

#include <jansson.h>

#include "access/node.h"

bool is_local_settings(const struct node *);

/* All but the answers and looks that a session may save. NULL if not JSON. */
json_t *local_settings_powers(const char *text);

/* The text with these powers in place of its own. `text' may be NULL. */
NEVER_NULL char *local_settings_with(const char *text, json_t *powers);
