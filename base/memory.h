/* Allocation that cannot fail, and clean-up at the end of a scope. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
#define VPRINTF(n) __attribute__((format(printf, n, 0)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define AUTO_FREE __attribute__((cleanup(free_pointer), unused))
#define AUTO_CLOSE __attribute__((cleanup(close_fd), unused))

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *, size_t count, size_t size);
/* Makes room for one more item in an array that only this has allocated. */
NEVER_NULL void *grown(void *, size_t count, size_t size);
NEVER_NULL char *xstrdup(const char *);
NEVER_NULL char *xstrndup(const char *, size_t);
NEVER_NULL PRINTF(1) char *format(const char *, ...);
NEVER_NULL VPRINTF(1) char *vformat(const char *, va_list);

/* Both keep errno. close_fd() leaves -1 behind. */
void free_pointer(void *address);
void close_fd(int *);

/*
 * Returns the descriptor and leaves -1, so that AUTO_CLOSE does not close it.
 */
int steal_fd(int *);
