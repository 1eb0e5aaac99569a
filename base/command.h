/* What every command does with its command line. */
#pragma once

#include <getopt.h>

#include "base/memory.h"

/* Ends every table of options. */
/* clang-format off */
#define COMMON_OPTIONS \
	{ "help", no_argument, NULL, 'h' }, \
	{ "version", no_argument, NULL, 'V' }, \
	{ NULL, 0, NULL, 0 }
/* clang-format on */

/*
 * getopt_long(3) that answers --help and --version, and exits 2 on an option
 * that is unknown or abbreviated. -1 at the end.
 */
int next_option(int argc, char **argv, const struct option *, const char *help);

PRINTF(1) _Noreturn void usage_error(const char *, ...);

/* For the end of main(): a failed write to stdout is a failure. */
int finish(int status);
