/* The files of your Claude set-up: shown read-only, linked from the home. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

/* A path in $CLAUDE_CONFIG_DIR, or ~/.claude. */
NEVER_NULL char *claude_path(const char *name);

/* Exposes CLAUDE.md, skills and the like. */
void expose_claude_files(struct plan *);
/* Exposes the scripts that the commands in this JSON value of `file' run. */
void expose_scripts(struct plan *, json_t *, const char *file);
/* Makes a file of your set-up read-only if you keep it in the project. */
void protect_original(struct plan *, const char *path);
/* Exposes a folder of yours, without what is denied there. */
void expose_folder(struct plan *, const char *path);
