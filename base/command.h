/* What every command does with its command line. */
#pragma once

#include <getopt.h>

#include "base/memory.h"

/* Every table of options ends with this. */
/* clang-format off */
#define COMMON_OPTIONS \
	{ "help", no_argument, NULL, 'h' }, \
	{ "version", no_argument, NULL, 'V' }, \
	{ NULL, 0, NULL, 0 }
/* clang-format on */

/*
 * Like getopt_long(3), but it answers --help and --version itself, and exits
 * with 2 on an unknown or abbreviated option. Returns -1 at the end.
 */
int next_option(int argc, char **argv, const struct option *, const char *help);

PRINTF(1) _Noreturn void usage_error(const char *, ...);

/* Call this at the end of main(). It dies if a write to stdout has failed. */
int finish(int status);
