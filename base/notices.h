/* Hearing that something in a few folders has changed, without polling. */
#pragma once

/* A descriptor for poll(2), or -1 with errno. */
int notices_open(void);
/* Reports each file in the folder once it has been saved or removed. */
int notices_watch(int notices, const char *folder);
/* Discards the events that have arrived so far. */
void notices_clear(int notices);
/*
 * Ends every watch. close(2) waits milliseconds for the kernel to free the
 * watches, so call this early, and close as late as you can.
 */
void notices_stop(int notices);
