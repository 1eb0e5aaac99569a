/*
 * The record of your set-up (base/setup.h). Each step has an object in it from
 * before its first change until after it is undone, and keeps there what its
 * undo could not find out by looking. A failure to save is fatal.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/memory.h"

bool record_exists(void);
/* Marks "install" or "uninstall" as unfinished, from the next save on. */
void record_begin(const char *job);
void record_finish(void);
void record_save(void);
void record_remove(void);
/* Whether someone else on this machine has a record too. */
bool record_has_neighbours(void);

/* A step's object, added if it is missing. */
NEVER_NULL json_t *record_step(const char *id);
bool record_has_step(const char *id);
void record_forget_step(const char *id);
/* NULL if the step or its note is missing. */
json_t *record_note(const char *id, const char *key);
/* Stores a note, whose reference it takes over, and saves. */
void record_set_note(const char *id, const char *key, json_t *);
