/* Signals, where a handler is the wrong place to act on them. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* A list that ends in 0. */
#define SIGNALS(...) ((const int[]){ __VA_ARGS__, 0 })

/*
 * Returns a descriptor that becomes readable when one of these signals arrives.
 * Call it only once in a process.
 */
int signals_catch(const int *);
/* Returns the next signal that has arrived there, or 0. */
int signals_next(int fd);

void signals_set(const int *, void (*)(int));

/* Holds back HUP, INT and TERM, unless they are ignored or caught. */
void signals_defer(void);
bool signals_deferred(void);
/*
 * Stops holding them back, and raises the one that arrived meanwhile, if any.
 */
void signals_resume(void);
