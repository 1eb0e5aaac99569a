/* Signing a commit with the program and the key that git would use. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/user.h"
#include "channel/errand.h"
#include "git/config.h"
#include "git/scratch.h"
#include "runner/errand/errand.h"
#include "runner/errand/settings.h"
#include "runner/errand/sign.h"

#define COMMIT "commit"
#define KEY "key"
#define CANNOT_SIGN \
	"the user's key did not sign; if it has a passphrase, they can unlock it in another terminal"

static struct scratch scratch;

static void
clean_up(void)
{
	scratch_remove(&scratch);
}

static const char *
setting_or(const struct strings *settings, const char *key, const char *usual)
{
	const char *value = git_config_last(settings, key);

	return value != NULL && *value != '\0' ? value : usual;
}

/* Returns "NAME <ADDRESS>". */
static char *
your_identity(void)
{
	char *text;

	if (run_yours(WORDS("git", "var", "GIT_COMMITTER_IDENT"), NULL, &text,
		NULL) != 0 ||
	    strrchr(text, '>') == NULL)
		fail("the user's git has no user.name and user.email");
	strrchr(text, '>')[1] = '\0';
	return text;
}

/* The first line of what gpg.ssh.defaultKeyCommand prints. */
static char *
default_ssh_key(const struct strings *settings)
{
	const char *command =
	    git_config_last(settings, "gpg.ssh.defaultkeycommand");
	char *key;

	if (command == NULL ||
	    run_yours(WORDS("sh", "-c", command),
		&(struct run_options){ .no_input = true }, &key, NULL) != 0)
		fail("the user's git names no ssh key in user.signingKey");
	key[strcspn(key, "\n")] = '\0';
	return key;
}

/* A key may be given as a file, or as the text of one that the agent holds. */
static char *
sign_with_ssh(const struct strings *settings)
{
	const char *set = setting_or(settings, "user.signingkey", NULL);
	AUTO_FREE char *key =
	    set != NULL ? xstrdup(set) : default_ssh_key(settings);
	const char *text =
	    after(key, "ssh-") != NULL ? key : after(key, "key::");
	AUTO_FREE char *file = text != NULL
	    ? path_join(scratch.path, KEY)
	    : git_config_path(scratch.path, key);
	AUTO_FREE char *commit = path_join(scratch.path, COMMIT);
	AUTO_FREE char *said = NULL;

	if (text != NULL)
		scratch_put(&scratch, KEY, text, strlen(text));
	if (run_yours(
		WORDS(setting_or(settings, "gpg.ssh.program", "ssh-keygen"),
		    "-Y", "sign", "-n", "git", "-f", file, commit),
		NULL, &said, NULL) != 0)
		fail_with(CANNOT_SIGN, said);
	return read_beneath(scratch.fd, COMMIT ".sig", ERRAND_MAX / 2, NULL);
}

/*
 * With no terminal named, the agent would ask on the one where it started. With
 * one that cannot be opened, only a pinentry with a window can ask.
 */
static char *
sign_with_gpg(const struct strings *settings, bool x509, const char *identity)
{
	const char *program = x509
	    ? setting_or(settings, "gpg.x509.program", "gpgsm")
	    : setting_or(settings, "gpg.openpgp.program",
		  setting_or(settings, "gpg.program", "gpg"));
	AUTO_CLOSE int commit = open_beneath(scratch.fd, COMMIT, O_RDONLY);
	char *signature;

	set_variable("GPG_TTY", "/dev/null/none");
	if (commit == -1 ||
	    run_yours(WORDS(program, "--status-fd=2", "-bsau",
			  setting_or(settings, "user.signingkey", identity)),
		&(struct run_options){ .input = commit }, &signature,
		NULL) != 0)
		fail(CANNOT_SIGN);
	return signature;
}

static char *
subject_of(const char *commit)
{
	const char *message = strstr(commit, "\n\n");

	return message != NULL
	    ? format("%.*s", (int)strcspn(message + 2, "\n"), message + 2)
	    : xstrdup("");
}

int
errand_sign(const struct errand_request *request)
{
	const char *commit = request->arguments[0];
	AUTO_STRINGS struct strings settings = settings_load();
	const char *kind = setting_or(&settings, "gpg.format", "openpgp");
	AUTO_FREE char *identity = your_identity();
	AUTO_FREE char *subject = subject_of(commit);
	const char *fault = commit_fault(commit, identity);

	if (fault != NULL) {
		note_refusal(ERRAND_SIGN, subject, fault);
		fail("%s", fault);
	}
	scratch = scratch_make(NULL, false);
	if (atexit(clean_up) == 0)
		scratch_put(&scratch, COMMIT, commit, strlen(commit));
	if (scratch.failed)
		fail("cannot write to /tmp: %s", strerror(errno));

	AUTO_FREE char *signature = equal(kind, "ssh")
	    ? sign_with_ssh(&settings)
	    : sign_with_gpg(&settings, equal(kind, "x509"), identity);

	if (signature == NULL || after(signature, "-----BEGIN ") == NULL)
		fail(CANNOT_SIGN);
	note_use(ERRAND_SIGN, subject);
	reply(OUTCOME_YES, signature);
	return 0;
}
