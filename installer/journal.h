/*
 * The record of your set-up, at setup_record_path(). A step has an object in it
 * from before its first change until after it is undone. The object holds what
 * the undo could not find out by looking. A failure to save is fatal.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/memory.h"

bool journal_exists(void);
/* Marks "install" or "uninstall" as unfinished, from the next save on. */
void journal_begin(const char *job);
void journal_finish(void);
/* Stores what setup_outdated() goes by, and saves. */
void journal_set_current(bool);
void journal_save(void);
void journal_remove(void);
/* Whether someone else on this machine has a record too. */
bool journal_has_neighbours(void);

/* A step's object, added if it is missing. */
NEVER_NULL json_t *journal_step(const char *id);
bool journal_has_step(const char *id);
void journal_forget_step(const char *id);
/* NULL if the step or its note is missing. */
json_t *journal_note(const char *id, const char *key);
/* Stores a note, whose reference it takes over, and saves. */
void journal_set_note(const char *id, const char *key, json_t *);
