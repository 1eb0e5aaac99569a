/* Signals, where a handler is the wrong place to act on them. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* A list that ends in 0. */
#define SIGNALS(...) ((const int[]){ __VA_ARGS__, 0 })

/* From now on they make the result readable. One call in each process. */
int signals_catch(const int *);
/* The next one caught, or 0. */
int signals_next(int fd);

void signals_set(const int *, void (*)(int));

/* Holds back HUP, INT and TERM, unless they are ignored or caught. */
void signals_defer(void);
bool signals_deferred(void);
/* Lets one that came have its effect. */
void signals_resume(void);
