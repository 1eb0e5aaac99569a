/*
 * Putting our rules into settings and taking them out. A record says what is
 * ours there: "deny", "denyRead" and "allowRead" list entries, "made" the keys
 * that we added, and "enabled" is what sandbox.enabled was, null if absent.
 * "asked" is true once you have asked for the sandbox; 0.2.0 did not ask.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "sync/spelling.h"

/* Our rules go first, so that our exceptions cannot cancel the user's rules. */
void edit_add_rules(json_t *settings, json_t *record, const struct spelling *);
/*
 * Turns the Bash sandbox on if you ask or have asked for it. Otherwise it
 * undoes any change of ours to that setting.
 */
void edit_sandbox(json_t *settings, json_t *record, bool asking);

/* Removes our rules, but leaves the keys that held them. */
void edit_remove_rules(json_t *settings, const json_t *record);
/* Undoes everything that the record lists. */
void edit_undo(json_t *settings, const json_t *record);

/* Whether we turned the sandbox on without being asked. */
bool record_imposes_sandbox(const json_t *record);
/* Makes `record' own all that `other' owns. */
void record_join(json_t *record, const json_t *other);
