/*
 * Putting our rules into settings and taking them out. A record says what is
 * ours there: "deny", "denyRead" and "allowRead" list entries, "made" the keys
 * that we added, and "enabled" is what sandbox.enabled was, null if absent.
 */
#pragma once

#include <jansson.h>

#include "sync/spelling.h"

/* Ours go first, so that our exceptions cannot cancel the user's rules. */
void edit_add_rules(json_t *settings, json_t *record, const struct spelling *);
void edit_enable_sandbox(json_t *settings, json_t *record);

/* Leaves the keys where they are. */
void edit_remove_rules(json_t *settings, const json_t *record);
/* Everything that the record lists. */
void edit_undo(json_t *settings, const json_t *record);

/* Makes `record' own the entries of `other' too. */
void record_join(json_t *record, const json_t *other);
