#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/say.h"
#include "base/text.h"

static atomic_bool progress_shown;

static VPRINTF(1) char *line(const char *fmt, va_list args)
{
	AUTO_FREE char *raw = vformat(fmt, args);

	return escape(raw);
}

static char *
paint(int fd, enum colour colour, const char *text)
{
	if (*text == '\0' || env("NO_COLOR") != NULL || !isatty(fd))
		return xstrdup(text);
	return format("\033[%dm%s\033[m", colour, text);
}

static VPRINTF(4) void report(enum colour colour, const char *tag, int error,
    const char *fmt, va_list args)
{
	AUTO_FREE char *text = line(fmt, args);
	AUTO_FREE char *painted = paint(STDERR_FILENO, colour, tag);

	progress_end();
	fflush(stdout);
	fprintf(stderr, "%s: %s%s%s%s\n", program_name(), painted, text,
	    error != 0 ? ": " : "", error != 0 ? strerror(error) : "");
}

void
print(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_FREE char *text = line(fmt, args);
	va_end(args);
	progress_end();
	puts(text);
}

void
print_tagged(enum colour colour, const char *tag, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_FREE char *text = line(fmt, args);
	va_end(args);
	AUTO_FREE char *painted = paint(STDOUT_FILENO, colour, tag);
	progress_end();
	printf("%s %s\n", painted, text);
}

void
say(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(GREEN, "", 0, fmt, args);
	va_end(args);
}

void
warning(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(YELLOW, "warning: ", 0, fmt, args);
	va_end(args);
}

void
warning_errno(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(YELLOW, "warning: ", errno, fmt, args);
	va_end(args);
}

bool
say_error(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(RED, "error: ", 0, fmt, args);
	va_end(args);
	return false;
}

void
die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(RED, "error: ", 0, fmt, args);
	va_end(args);
	exit_failure();
}

void
die_errno(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(RED, "error: ", errno, fmt, args);
	va_end(args);
	exit_failure();
}

void
progress(const char *fmt, ...)
{
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(args, fmt);
	AUTO_FREE char *text = line(fmt, args);
	va_end(args);
	fprintf(stderr, "\r%s: %s\033[K", program_name(), text);
	progress_shown = true;
}

void
progress_end(void)
{
	if (atomic_exchange(&progress_shown, false))
		fputs("\r\033[K", stderr);
}

bool
can_ask(void)
{
	return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

/* Gives the line that was typed, or NULL at the end of input. */
static char *
prompt(const char *question, const char *ending)
{
	char *typed = NULL;
	size_t size = 0;

	fflush(stdout);
	fprintf(stderr, "%s%s ", question, ending);
	if (getline(&typed, &size, stdin) != -1)
		return typed;
	fputc('\n', stderr);
	free(typed);
	return NULL;
}

bool
confirm(bool usual, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_FREE char *question = line(fmt, args);
	va_end(args);

	AUTO_FREE char *typed = prompt(question, usual ? " [Y/n]" : " [y/N]");
	const char *answer = typed != NULL ? trim(typed) : "n";

	if (*answer == '\0')
		return usual;
	return strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0;
}

int
ask_letter(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_FREE char *question = line(fmt, args);
	va_end(args);

	AUTO_FREE char *typed = prompt(question, ":");

	return typed != NULL ? tolower((unsigned char)*trim(typed)) : EOF;
}

int
ask_key(const char *question)
{
	struct termios usual, raw;
	unsigned char key;

	if (tcgetpgrp(STDIN_FILENO) != getpgrp() ||
	    tcgetattr(STDIN_FILENO, &usual) == -1)
		return EOF;
	raw = usual;
	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	if (tcsetattr(STDIN_FILENO, TCSAFLUSH, &raw) == -1)
		return EOF;
	fprintf(stderr, "%s ", question);

	const bool pressed = read(STDIN_FILENO, &key, 1) == 1;

	fputc('\n', stderr);
	return tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual) == 0 && pressed
	    ? tolower(key)
	    : EOF;
}

const char *
plural(size_t count)
{
	return count == 1 ? "" : "s";
}
