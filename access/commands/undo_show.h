/* What claude-safe-undo prints. */
#pragma once

#include "access/undo/plan.h"

/* One line: the number, the time and what it changed. */
void show_event(const struct backup *, const struct event *);
void show_differences(
    const struct backup *, const struct event *, const struct strings *paths);
/* Adds the lines of a plan. Returns how many paths it changes. */
size_t describe_undo(const struct undo *, struct strings *lines);
