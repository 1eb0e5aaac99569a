/* The passes over whole trees, before a session and after it. */
#pragma once

#include "runner/monitor/monitor.h"

/* False, having said why, if it fails. monitor_end() is due either way. */
bool monitor_begin(struct monitor *, const struct plan *);

/*
 * Leaves the list of sessions, hands back if it was the last, and reports.
 * False if it fails.
 */
bool monitor_end(struct monitor *, int *session);
