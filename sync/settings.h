/* Reading Claude's settings.json, for the launcher and the checks. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "policy/deny.h"

/* The path of your settings, in $CLAUDE_CONFIG_DIR or ~/.claude. */
NEVER_NULL char *settings_path(void);

/*
 * A missing file is an empty object. NULL if it cannot be read or Claude would
 * not use it, with a message in `*error', which the caller frees.
 */
json_t *settings_read(const char *path, char **error);

/*
 * Adds to permissions.deny and sandbox.filesystem.denyRead, for a session in
 * `project', as spell_policy() says. sandbox.enabled is the caller's to set.
 */
void settings_add_policy(
    json_t *, const struct policy *, const char *project, bool stand_ins);

/* Takes out of a copy of that file what sync-deny-paths put in. */
void settings_remove_synced(json_t *, const char *path);

/* Whether that file has the rules of the system's list and yours. */
bool settings_in_sync(const json_t *, const char *path, const struct policy *);
bool settings_sandbox_enabled(const json_t *);
/* Whether 0.2.0 turned the Bash sandbox on there, and no sync has undone it. */
bool settings_sandbox_imposed(const char *path);

/* The state file that has a record for each synced file, under "files". */
#define SYNC_STATE "sync.json"
/* The name under which `files' has, or would have, this file's record. */
NEVER_NULL const char *settings_record_name(json_t *files, const char *path);
