/* The note that tells Claude its walls, and what to ask you for. */
#pragma once

#include "runner/plan/plan.h"

#define NOTE_NAME "claude-safe-note.md"

/*
 * Writes the note into the plan's step at `plan->note', if it has one. That
 * has to wait until the launch has found the denied files.
 */
void note_write(struct plan *, const struct strings *denied);
