/* The files of your Claude set-up: shown read-only, linked from the home. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

/* A path in $CLAUDE_CONFIG_DIR, or ~/.claude. */
NEVER_NULL char *claude_path(const char *name);

/* CLAUDE.md, skills and the like. */
void expose_claude_files(struct plan *);
/* The scripts that any command in this part of a file of yours runs. */
void expose_scripts(struct plan *, json_t *, const char *file);
/* If you keep this file in the project, the session cannot write it there. */
void protect_original(struct plan *, const char *path);
/* Shows a folder of yours, without what is denied there. */
void expose_folder(struct plan *, const char *path);
