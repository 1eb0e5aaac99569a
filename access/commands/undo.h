/* The steps of claude-safe-undo. Each dies if it fails. */
#pragma once

#include "access/undo/plan.h"

/* What was asked for. */
struct choice {
	char *project;
	uint32_t number;      /* 0 for the last */
	struct strings paths; /* names of versions */
};

/*
 * Saves the present, after a pass that accepts your guarded files and tidies up
 * after a crash. No session may be running. An event whose end was not seen
 * ends there, unless it is an undo that this one is to finish.
 */
void undo_prepare(struct backup *, struct choice *);
/* The event that was asked for. */
NEVER_NULL const struct event *undo_choose(
    const struct backup *, const struct choice *);
/* False if some path failed. */
bool undo_carry_out(struct backup *, const struct undo *);
