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

/* Gives the session a read-only file, and sets this variable to its path. */
void give_file(
    struct plan *, const char *variable, const char *name, const char *text);
/*
 * Gives it such a file in its home, in a folder that will hold no other kind.
 */
void give_home_file(struct plan *, const char *name, const char *text);
