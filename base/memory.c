#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/program.h"

static void *
checked(void *pointer)
{
	if (pointer == NULL)
		die_of_memory();
	return pointer;
}

void *
xcalloc(size_t count, size_t size)
{
	return checked(calloc(count > 0 ? count : 1, size));
}

void *
xreallocarray(void *old, size_t count, size_t size)
{
	if (count == 0 || size == 0 || count > SIZE_MAX / size)
		die_of_memory();
	return checked(realloc(old, count * size));
}

/* The room doubles whenever the count is one less than a power of two. */
void *
grown(void *items, size_t count, size_t size)
{
	return items == NULL || (count & (count + 1)) == 0
	    ? xreallocarray(items, 2 * count + 1, size)
	    : items;
}

char *
xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *
xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *
vformat(const char *fmt, va_list args)
{
	char *text;

	if (vasprintf(&text, fmt, args) == -1)
		die_of_memory();
	return text;
}

char *
format(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	char *text = vformat(fmt, args);
	va_end(args);
	return text;
}

void
free_pointer(void *address)
{
	const int saved = errno;

	free(*(void **)address);
	errno = saved;
}

void
close_fd(int *fd)
{
	const int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

int
steal_fd(int *fd)
{
	const int stolen = *fd;

	*fd = -1;
	return stolen;
}
