/*
 * libexec/ask, which asks for errands. It runs in a session, where the script
 * "shim" starts it in place of a program that git or Claude wants.
 */
#include "base/say.h"
#include "runner/ask/ask.h"

int
main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(int, char **);
	} parts[] = { { "remote", remote_main }, { "ssh", ssh_main },
		{ "login", login_main }, { "sign", sign_main },
		{ "xclip", xclip_main }, { "osascript", osascript_main } };

	say_as("claude-safe", 1);
	for (size_t i = 0; i < COUNT(parts) && argc > 1; i++)
		if (equal(argv[1], parts[i].name))
			return parts[i].run(argc - 1, argv + 1);
	die("ask is a helper; run claude-safe");
}
