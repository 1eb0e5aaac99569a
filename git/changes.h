/*
 * Changes to a git config, as a JSON object. Each key has the list of its new
 * values, which is empty to unset it. Keys and values are as from json_bytes().
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Returns the changed text, or NULL. git edits it, and keeps your comments. */
char *git_changes_apply(const char *text, json_t *changes);
/* Replaces the config in a folder, provided that it still reads `before'. */
bool git_changes_write(
    const char *folder, const char *before, const char *text);
