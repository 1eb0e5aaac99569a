/*
 * Terminal output. Each call prints one line, with control bytes escaped, so
 * a file name is safe to pass as it is.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/program.h"

enum colour {
	RED = 31,
	GREEN = 32,
	YELLOW = 33
};

/* To stdout, with no prefix. */
PRINTF(1) void print(const char *, ...);
PRINTF(3) void print_tagged(enum colour, const char *tag, const char *, ...);

/* To stderr. The _errno forms append the reason. */
PRINTF(1) void say(const char *, ...);
PRINTF(1) void warning(const char *, ...);
PRINTF(1) void warning_errno(const char *, ...);
/* Prints what die() would, and returns false for the caller to pass on. */
PRINTF(1) bool say_error(const char *, ...);
PRINTF(1) _Noreturn void die(const char *, ...);
PRINTF(1) _Noreturn void die_errno(const char *, ...);

/* A line that the next message overwrites. Only shown on a terminal. */
PRINTF(1) void progress(const char *, ...);
void progress_end(void);

bool can_ask(void);
/* An empty answer gives `usual'; the end of input gives no. */
PRINTF(2) bool confirm(bool usual, const char *, ...);
/* The first letter of the answer, in lower case; or EOF. */
PRINTF(1) int ask_letter(const char *, ...);
/*
 * Reads one key without waiting for Enter, and discards what was typed ahead.
 */
int ask_key(const char *question);

/* "s" unless the count is one. */
const char *plural(size_t);
