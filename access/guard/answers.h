/*
 * Claude saves "always allow" and its like in .claude/settings.local.json,
 * which your plain claude obeys too. If a session has changed nothing else
 * there, its answers go to the project's later sessions, and your own version
 * comes back.
 */
#pragma once

#include <jansson.h>

#include "access/walk/node.h"
#include "policy/accepted.h"

bool is_local_settings(const struct node *);
bool only_answers_differ(
    const char *project, const char *path, const struct content *);
/* Stores the answers that your version lacks. -1 with errno. */
int answers_keep(const char *project, const char *path, const struct content *);
/* Adds the stored answers to a session's settings. */
void answers_give(const char *project, json_t *settings);
