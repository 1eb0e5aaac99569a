/* The name under which this process reports, and its status on failure. */
#pragma once

/* Sets the prefix of messages, and the exit status of die(). */
void say_as(const char *program, int failure_status);
const char *program_name(void);

/* Has exit_failure(), and so die(), call this first. */
void at_failure(void (*)(void));
_Noreturn void exit_failure(void);
/* Unlike die(), this allocates nothing. */
_Noreturn void die_of_memory(void);
