/* The system calls that only a file's owner may make. */
#pragma once

#include <stddef.h>

enum payload {
	A_MODE,
	OWNERS, /* a uid, and a gid in the next argument */
	TIMESPECS,
	TIMEVALS,
	A_UTIMBUF
};

/* In place of `flags', for a call that acts on a link itself. */
#define NEVER_FOLLOWS (-2)

/* The numbers are those of arguments; -1 for one that the call lacks. */
struct owned_call {
	int number;
	enum payload payload;
	int fd, path, value, flags;
};

extern const struct owned_call owned_calls[];
extern const size_t owned_call_count;
