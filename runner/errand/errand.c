#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/log.h"
#include "base/say.h"
#include "channel/errand.h"
#include "channel/message.h"
#include "runner/errand/errand.h"

#define SAID_MAX 4096

void
reply(const char *outcome, const char *text)
{
	if (message_send(STDIN_FILENO, MSG_ERRAND, WORDS(outcome, text), -1) ==
	    -1)
		exit(1);
}

void
refuse(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	reply(OUTCOME_NO, vformat(fmt, args));
	va_end(args);
	exit(1);
}

void
fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	reply(OUTCOME_FAILED, vformat(fmt, args));
	va_end(args);
	exit(1);
}

void
fail_with(const char *what, const char *said)
{
	AUTO_FREE char *clean = without_logins(said);
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, clean, "\r\n");

	AUTO_FREE char *text = strings_join(&lines, " ");

	fail("%s: %.*s", what, SAID_MAX, text);
}

/* A full pipe loses only a count. */
void
report(unsigned byte)
{
	uint64_t fd;

	if (env(REPORT_VARIABLE) != NULL &&
	    parse_number(env(REPORT_VARIABLE), INT_MAX, &fd))
		(void)write_all((int)fd, &(char){ (char)byte }, 1);
}

void
note(enum errand errand, const char *subject, const char *text)
{
	const char *project = env(GIVEN_PROJECT);

	log_record(errand_names[errand], project != NULL ? project : "none",
	    subject, text);
}

void
note_use(enum errand errand, const char *subject)
{
	note(errand, subject, "done for the session");
	report(errand);
}

void
note_refusal(enum errand errand, const char *subject, const char *why)
{
	AUTO_FREE char *text = format("refused: %s", why);

	note(errand, subject, text);
}

/* The monitor has taken every project out of the PATH. */
char *
your_program(const char *name)
{
	char *path = *name == '/'	? xstrdup(name)
	    : strchr(name, '/') == NULL ? find_program(name, env("PATH"))
					: NULL;

	if (path == NULL)
		fail("%s is not installed outside the session", name);
	return path;
}

int
run_yours(const char *const *argv, const struct run_options *how, char **output,
    size_t *length)
{
	static const struct run_options usual = { .no_input = true,
		.merge_errors = true };
	AUTO_STRINGS struct strings words = { 0 };

	strings_take(&words, your_program(*argv));
	strings_add_all(&words, argv + 1);
	return capture(
	    strings_words(&words), how != NULL ? how : &usual, output, length);
}

void
set_variable(const char *name, const char *value)
{
	if (setenv(name, value, 1) == -1)
		die_errno("setenv");
}
