/* Giving the runner access, and taking it away. Paths are resolved. */
#pragma once

#include "access/sweep.h"

/* Dies, with the reason, if the path is not one to grant. */
void grant_check(const char *path);
/* The part of that which needs no account: homes, keys and our own files. */
void refuse_personal(const char *path);
/* These return false, having said why, if they could not finish. */
bool grant(const char *path, enum grant_kind, bool dry);
bool restrict_path(const char *path, bool dry);

/* A grant is recorded before its sweep, in an edit, and marked after it. */
void grant_begin(struct record *, const char *path, enum grant_kind);
void grant_done(struct judge *, const char *path);

/* The nearest project at or above the path, or NULL. */
const struct grant *project_at(const struct record *, const char *path);
