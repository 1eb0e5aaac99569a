/* Giving the runner access, and taking it away. Paths are resolved. */
#pragma once

#include "access/judge/judge.h"

/* These return false, having said why, if they could not finish. */
bool grant(const char *path, enum grant_kind, bool dry);
bool restrict_path(const char *path, bool dry);

/*
 * A grant is recorded before its pass, while the record is being edited, and is
 * marked as done afterwards. A crash then leaves it visibly unfinished.
 */
bool grant_begin(struct record *, const char *path, enum grant_kind);
bool grant_done(struct judge *, const char *path);
