/* What the errands share. The session's socket is our standard input. */
#pragma once

#include "base/run.h"
#include "runner/errand/rules.h"

/* Our own variable: the descriptor on which the monitor counts uses. */
#define REPORT_VARIABLE "CLAUDE_SAFE_REPORT"

/* Sends the one reply. */
void reply(const char *outcome, const char *text);
/* These send it, and end the process. */
PRINTF(1) _Noreturn void refuse(const char *, ...);
PRINTF(1) _Noreturn void fail(const char *, ...);
/* Fails with what a program of yours has said, less any login in it. */
_Noreturn void fail_with(const char *what, const char *said);

/* Adds an entry to the log. */
void note(enum errand, const char *subject, const char *text);
/* Adds a use to the log, and to the count at the session's exit. */
void note_use(enum errand, const char *subject);
void note_refusal(enum errand, const char *subject, const char *why);
void report(unsigned byte);

/*
 * capture() for a program on your PATH. Without `how', it reads nothing, and
 * its errors come with its output.
 */
int run_yours(const char *const *argv, const struct run_options *how,
    char **output, size_t *length);
NEVER_NULL char *your_program(const char *name);
void set_variable(const char *name, const char *value);
