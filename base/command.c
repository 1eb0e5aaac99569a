#include <stdlib.h>
#include <string.h>

#include "base/command.h"
#include "base/say.h"
#include "base/text.h"

void
usage_error(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_FREE char *text = vformat(fmt, args);
	va_end(args);
	say("%s; see %s --help", text, program_name());
	exit(2);
}

/* getopt_long(3) takes --re for --read-only, where --revoke may be meant. */
static void
refuse_abbreviation(char **argv, const struct option *option)
{
	const char *word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];

	if (strcspn(word, "=") != strlen("--") + strlen(option->name))
		usage_error("unknown option %s", word);
}

int
next_option(
    int argc, char **argv, const struct option *options, const char *help)
{
	int index = -1;

	opterr = 0;
	optarg = NULL;

	const int letter = getopt_long(argc, argv, ":h", options, &index);

	if (letter == ':')
		usage_error("%s needs a value", argv[optind - 1]);
	if (letter == '?' && optopt != 0 && !after(argv[optind - 1], "--"))
		usage_error("unknown option -%c", optopt);
	if (letter == '?')
		usage_error("unknown option %s", argv[optind - 1]);
	if (index != -1)
		refuse_abbreviation(argv, &options[index]);
	if (letter == 'h')
		fputs(help, stdout);
	else if (letter == 'V')
		print("%s %s", program_name(), PACKAGE_VERSION);
	else
		return letter;
	exit(finish(0));
}

int
finish(int status)
{
	if (fflush(stdout) == EOF || ferror(stdout))
		die_errno("cannot write the output");
	return status;
}
