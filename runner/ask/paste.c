/* The programs with which Claude looks for an image on the clipboard. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/command.h"
#include "base/file.h"
#include "base/say.h"
#include "channel/errand.h"
#include "runner/ask/ask.h"

static int
insist(const char *request)
{
	const struct reply reply = ask(WORDS(request));

	if (!reply.yes)
		die("%s", reply.text);
	return reply.socket;
}

static int
paste_to(int fd)
{
	if (fd == -1 || pump(insist(ASK_PASTE), fd) == -1)
		die_errno("cannot write the image");
	return 0;
}

/* A display in the session is one of its own, as for a project's tests. */
int
xclip_main(int argc, char **argv)
{
	const char *const *words = (const char *const *)argv;

	(void)argc;
	if (env("DISPLAY") != NULL)
		run_real("xclip", argv);
	if (words_have(words, "image/png") && words_have(words, "-o"))
		return paste_to(STDOUT_FILENO);
	if (!words_have(words, "TARGETS"))
		die("only a PNG image comes from the clipboard, and nothing goes to it");
	insist(ASK_PEEK);
	print("image/png");
	return finish(0);
}

/* One script asks whether there is an image, and another saves it to a file. */
int
osascript_main(int argc, char **argv)
{
	static const char mark[] = "POSIX file \"";
	AUTO_FREE char *script = words_join((const char *const *)argv, "\n");
	char *file = strstr(script, mark);

	(void)argc;
	if (strstr(script, "class PNGf") == NULL)
		run_real("osascript", argv);
	if (file == NULL) {
		insist(ASK_PEEK);
		return 0;
	}
	file += strlen(mark);
	file[strcspn(file, "\"")] = '\0';
	return paste_to(
	    open(file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
}
