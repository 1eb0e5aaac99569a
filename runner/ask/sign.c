/*
 * git's gpg.ssh.program. git takes any kind of signature from it, and unlike
 * with gpg it shows why one was refused.
 */
#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/errand.h"
#include "runner/ask/ask.h"

int
sign_main(int argc, char **argv)
{
	/* A key that is there is one of the session's own. */
	if (argc < 8 || !equal(argv[2], "sign") || exists(argv[6]))
		run_real("ssh-keygen", argv);

	size_t length;
	AUTO_FREE char *commit = read_file(argv[argc - 1], ERRAND_MAX, &length);
	AUTO_FREE char *path = format("%s.sig", argv[argc - 1]);

	if (commit == NULL || strlen(commit) != length)
		die("only a commit of up to 1 MiB is signed");

	/* If we failed, git would make the tag unsigned. No signature stops it.
	 */
	if (after(commit, "object ") != NULL)
		return 0;

	const struct reply reply = ask(WORDS(ASK_SIGN, commit));

	if (!reply.yes)
		die("%s", reply.text);

	AUTO_CLOSE int fd =
	    open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (fd == -1 || write_all(fd, reply.text, strlen(reply.text)) == -1)
		die_errno("%s", path);
	return 0;
}
