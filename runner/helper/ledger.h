/*
 * A ledger is a file that lists paths in the store which last only as long as
 * some session uses them. Each such session holds a shared lock on it. Any
 * failure is fatal.
 */
#pragma once

/* The paths are in use until the result is closed. */
int ledger_open(const char *ledger);
/* Call it before the path is made, so that a crash leaves nothing unlisted. */
void ledger_add(int ledger, const char *path);
/* Unless they are in use, calls `drop' for each path, and empties the list. */
void ledger_clear(const char *ledger, const char *store,
    void (*drop)(int folder, const char *name));
