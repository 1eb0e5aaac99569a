/* The lines of a configuration file, however an editor saved it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define LINES_MAX_FILE ((size_t)1 << 20)
#define LINES_MAX_LINE 4096

/* Starts as { .rest = data, .left = length }. */
struct lines {
	const char *rest;
	size_t left;
	unsigned number;   /* of the last line read */
	const char *error; /* what is wrong with that line, or NULL */
	char line[LINES_MAX_LINE + 1];
};

/*
 * The next line that says anything, without its comment or the blanks around
 * it. The caller may change it. NULL at the end, or with `error' set.
 */
char *lines_next(struct lines *);

/* Takes off, in place, one pair of quotes that encloses the whole text. */
char *unquote(char *);
