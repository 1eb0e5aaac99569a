/* The passes over whole trees, before a session and after it. */
#pragma once

#include "runner/monitor/monitor.h"

/*
 * Returns false, having said why, if it fails. Call monitor_end() either way.
 */
bool monitor_begin(struct monitor *, const struct plan *);

/* For a tree that the plan has gained since. It fails in the same way. */
bool monitor_add_tree(struct monitor *, const char *tree);

/*
 * Leaves the list of sessions, hands back if it was the last, and reports.
 * False if it fails.
 */
bool monitor_end(struct monitor *, int *session);
