#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/programs.h"
#include "installer/powers.h"
#include "installer/root.h"

static bool started_as_root;

/*
 * sudo has replaced your PATH, so we add the usual places of claude in a home.
 */
static void
restore_environment(void)
{
	static const char *const places[] = { ".local/bin", ".npm-global/bin",
		".nvm/versions/node/*/bin" };
	AUTO_STRINGS struct strings folders = { 0 };

	strings_split(&folders, LOCAL_PATH ":" SYSTEM_PATH, ":");
	for (size_t i = 0; i < COUNT(places); i++) {
		AUTO_FREE char *pattern = path_join(you()->home, places[i]);
		glob_t found = { 0 };

		if (glob(pattern, 0, NULL, &found) == 0)
			strings_add_all(
			    &folders, (const char *const *)found.gl_pathv);
		globfree(&found);
	}

	AUTO_FREE char *path = strings_join(&folders, ":");

	if (setenv("PATH", path, 1) == -1)
		die_of_memory();
	set_your_variables();
}

/* The lock is on the home itself, so that it leaves no file behind. */
static void
wait_for_others(void)
{
	const int home = open(you()->home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (home == -1)
		die_errno("%s", you()->home);
	if (flock(home, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
		return;
	say("waiting for another install or uninstall to end");
	if (flock(home, LOCK_EX) == -1)
		die_errno("cannot lock %s", you()->home);
}

void
setup_begin(void)
{
	started_as_root = getuid() == 0;
	if (you()->uid != getuid()) {
		powers_down();
		restore_environment();
	}
	/* A project's files must not configure npm, or anything else. */
	if (chdir("/") == -1)
		die_errno("/");
	wait_for_others();
}

bool
was_started_as_root(void)
{
	return started_as_root;
}

void
require_root(void)
{
	if (started_as_root)
		return;
	if (!have_program("sudo"))
		die("sudo is not installed; install it as root, and let %s "
		    "use it",
		    you()->name);
	if (run(WORDS("sudo", "true"), NULL) != 0)
		die("%s may not use sudo. An administrator can run sudo env "
		    "SUDO_UID=%u %s/%s for you; claude-safe --no-account "
		    "needs no set-up",
		    you()->name, you()->uid, BINDIR, program_name());
}

pid_t
spawn_as_root(const char *const *argv, const struct run_options *how)
{
	AUTO_STRINGS struct strings words = { 0 };
	char *program =
	    *argv[0] == '/' ? xstrdup(argv[0]) : system_program(argv[0]);

	if (program == NULL)
		die("%s is not installed", argv[0]);
	if (!started_as_root)
		strings_add_all(&words, WORDS("sudo", "--"));
	strings_take(&words, program);
	strings_add_all(&words, argv + 1);

	const bool dropped = started_as_root && you()->uid != 0;
	const mode_t yours = umask(022);

	if (dropped)
		powers_up();

	const pid_t pid = spawn(strings_words(&words), how);

	if (dropped)
		powers_down();
	umask(yours);
	return pid;
}

static bool
succeeds(const char *const *argv, bool root, const struct run_options *how)
{
	const int status =
	    wait_for(root ? spawn_as_root(argv, how) : spawn(argv, how));
	AUTO_FREE char *command = words_join(argv, " ");

	if (status != 0)
		say("failed with status %d: %s", status, command);
	return status == 0;
}

bool
as_root(const char *const *argv)
{
	return succeeds(argv, true, NULL);
}

bool
as_you(const char *const *argv)
{
	return succeeds(argv, false, NULL);
}

/* We use -execdir, since others can rename folders while root is at work. */
bool
find_as_root(const char *folder, const char *const *tests_and_execdir)
{
	AUTO_STRINGS struct strings argv = { 0 };

	strings_add(&argv, "env");
	strings_add(&argv, "PATH=" SYSTEM_PATH);
	strings_add_all(&argv,
	    WORDS("find", "-H", folder, "-xdev", "-ignore_readdir_race",
		"-mindepth", "1"));
	strings_add_all(&argv, tests_and_execdir);
	strings_add_all(&argv, WORDS("{}", EXECDIR_END));
	return as_root(strings_words(&argv));
}

bool
is_yours(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	struct stat st;

	if (stat(path, &st) == 0)
		return st.st_uid == getuid() && st.st_uid != 0;
	return errno == ENOENT && *parent != '\0' && is_yours(parent);
}

bool
as_owner_of(const char *path, const char *const *argv)
{
	return succeeds(argv, !is_yours(path), NULL);
}

/* sudo and sysctl both ignore a file whose name ends like this. */
static char *
draft_of(const char *path)
{
	return format("%s.new~", path);
}

/* The text must fit a pipe: ours are a few hundred bytes. */
static bool
write_draft(const char *draft, const char *text)
{
	AUTO_FREE char *target = format("of=%s", draft);
	int fds[2];

	make_pipe(fds);

	AUTO_CLOSE int input = fds[0];

	if (write_all(fds[1], text, strlen(text)) == -1)
		die_errno("pipe");
	close_fd(&fds[1]);
	return succeeds(WORDS("dd", target, "conv=fsync", "status=none"),
	    !is_yours(draft), &(struct run_options){ .input = input });
}

bool
put_file(const char *path, const char *text, const char *mode,
    const char *const *validator)
{
	AUTO_FREE char *folder = path_parent(path);
	AUTO_FREE char *draft = draft_of(path);
	AUTO_STRINGS struct strings validate = { 0 };

	if (validator != NULL) {
		strings_add_all(&validate, validator);
		strings_add(&validate, draft);
	}
	return (exists(folder) ||
		   as_owner_of(folder, WORDS("mkdir", "-pm", "755", folder))) &&
	    write_draft(draft, text) &&
	    as_owner_of(folder, WORDS("chmod", mode, draft)) &&
	    (validator == NULL || as_root(strings_words(&validate))) &&
	    as_owner_of(folder, WORDS("mv", "-f", draft, path));
}

bool
remove_file(const char *path)
{
	AUTO_FREE char *draft = draft_of(path);

	return as_owner_of(path, WORDS("rm", "-f", draft, path));
}

bool
file_left(const char *path)
{
	AUTO_FREE char *draft = draft_of(path);

	return exists(path) || exists(draft);
}
