/* Files that set-up starts for you. Once you edit one, it is yours to keep. */
#pragma once

#include <stdbool.h>

/* `id' is the step's. The path lies in your configuration folder. */
bool seed_file(const char *id, const char *path, const char *text);

/* These two are the `due' and the `run' of a step's undo. */
char *unseed_due(const char *id, const char *path);
bool unseed_file(const char *id, const char *path);
