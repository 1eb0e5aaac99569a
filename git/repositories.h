/*
 * A linked worktree or a submodule has its repository elsewhere. That is
 * granted with the project, and recorded, so that a .git that has been pointed
 * at another folder gains nothing.
 */
#pragma once

#include "access/record/record.h"

/* The repository outside the project, if it points back at it; or NULL. */
char *git_outside(const char *project);

/* `made' tells that the repository is granted only for its projects' sake. */
void git_note_grant(const char *project, const char *repository, bool made);
bool git_is_granted(const char *project, const char *repository);

/* The repository that was granted for this project alone, or NULL. */
char *git_granted_for(const char *project);
/* For a path that is being revoked. */
void git_forget(const char *path);
