/* Files of yours that the launcher reads, and a session's copies of them. */
#pragma once

#include "runner/plan/plan.h"

/*
 * A whole file, through links, unless the way to it passes where a session
 * could put a link of its own. Gives NULL, or a message to free.
 */
char *read_yours(
    const struct plan *, const char *path, char **text, size_t *length);
/* NULL if it is missing, and with a warning if it cannot be used. */
char *read_if_there(const struct plan *, const char *path);
/* Adds the paths of the regular files in a folder, if there is one. */
void files_in(const char *folder, struct strings *paths);

/* A read-only file that this variable names. */
void give_file(
    struct plan *, const char *variable, const char *name, const char *text);
/* One in the session's home. Its folder will hold only such files. */
void give_home_file(struct plan *, const char *name, const char *text);
