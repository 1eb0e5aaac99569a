#include <stdio.h>
#include <stdlib.h>

#include "base/program.h"

static const char *program = PACKAGE_NAME;
static int failure = 1;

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
exit_failure(void)
{
	exit(failure);
}

void
die_of_memory(void)
{
	fprintf(stderr, "%s: out of memory\n", program);
	exit(failure);
}
