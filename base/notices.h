/* Hearing that something in a few folders has changed, without polling. */
#pragma once

/* A descriptor for poll(2), or -1 with errno. */
int notices_open(void);
/* A file there was saved or removed; never that one is half saved. */
int notices_watch(int notices, const char *folder);
/* Forgets the news so far. */
void notices_clear(int notices);
/*
 * Ends every watch. Closing waits milliseconds for the kernel to free them, so
 * stop early, and close as late as you can.
 */
void notices_stop(int notices);
