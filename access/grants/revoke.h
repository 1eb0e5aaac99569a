/* Taking every trace of a grant back. */
#pragma once

#include "access/judge/judge.h"

/* These return false, having said why, if they could not finish. */
bool revoke_path(const char *path, bool dry);
/* Also finds entries on files that have been moved out of their grant. */
bool revoke_all(bool dry);
/* Fails if one runs in, above or below the path; with NULL, anywhere. */
bool check_no_session(const char *path);
/* Fails if anything at or below the path waits for a review. */
bool check_nothing_held(const char *path);
/* Adds where files may lie that have left a grant, or that are restricted. */
void stray_places(const struct record *, struct strings *);
/* Adds those places and the grants themselves, as far as they exist. */
bool grant_places(struct strings *);
