/* Hearing that something in a few folders has changed, without polling. */
#pragma once

/* A descriptor for poll(2), or -1 with errno. */
int changes_open(void);
/* A file there was saved or removed; never that one is half saved. */
int changes_watch(int changes, const char *folder);
/* Forgets the news so far. */
void changes_clear(int changes);
/*
 * Ends every watch. Closing waits milliseconds for the kernel to free them, so
 * stop early, and close as late as you can.
 */
void changes_stop(int changes);
