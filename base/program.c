#include <stdio.h>
#include <stdlib.h>

#include "base/program.h"

static const char *program = PACKAGE_NAME;
static int failure = 1;
static void (*last_word)(void);

void
say_as(const char *name, int failure_status)
{
	program = name;
	failure = failure_status;
}

const char *
program_name(void)
{
	return program;
}

void
at_failure(void (*function)(void))
{
	last_word = function;
}

void
exit_failure(void)
{
	void (*const function)(void) = last_word;

	/* It may fail in turn. */
	last_word = NULL;
	if (function != NULL)
		function();
	exit(failure);
}

void
die_of_memory(void)
{
	fprintf(stderr, "%s: out of memory\n", program);
	exit(failure);
}
