#include <sys/stat.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"

#define NOT_STARTED 127
#define OUTPUT_MAX ((size_t)64 << 20)

static const struct run_options inherit;

char *
find_program(const char *name, const char *path)
{
	AUTO_STRINGS struct strings folders = { 0 };

	strings_split(&folders, path, ":");
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_FREE char *file = path_join(folders.items[i], name);
		struct stat st;

		if (*file == '/' && stat(file, &st) == 0 &&
		    S_ISREG(st.st_mode) && access(file, X_OK) == 0)
			return xstrdup(file);
	}
	errno = ENOENT;
	return NULL;
}

char *
system_program(const char *name)
{
	return find_program(name, SYSTEM_PATH);
}

/* Preparing a spawn fails only for lack of memory. */
static void
must(int error)
{
	if (error != 0)
		die("cannot start a program: %s", strerror(error));
}

static void
plan_files(posix_spawn_file_actions_t *files, const struct run_options *how)
{
	must(posix_spawn_file_actions_init(files));
	if (how->input > 0)
		must(posix_spawn_file_actions_adddup2(files, how->input, 0));
	if (how->no_input)
		must(posix_spawn_file_actions_addopen(
		    files, 0, "/dev/null", O_RDONLY, 0));
	if (how->output > 0)
		must(posix_spawn_file_actions_adddup2(files, how->output, 1));
	if (how->merge_errors)
		must(posix_spawn_file_actions_adddup2(files, 1, 2));
	if (how->quiet)
		must(posix_spawn_file_actions_addopen(
		    files, 2, "/dev/null", O_WRONLY, 0));
	if (how->folder != NULL)
		must(posix_spawn_file_actions_addchdir_np(files, how->folder));
}

static void
plan_signals(posix_spawnattr_t *attributes, bool detached)
{
	sigset_t none, all;

	sigemptyset(&none);
	sigfillset(&all);
	must(posix_spawnattr_init(attributes));
	must(posix_spawnattr_setsigmask(attributes, &none));
	must(posix_spawnattr_setsigdefault(attributes, &all));
	must(posix_spawnattr_setflags(attributes,
	    POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
		(detached ? POSIX_SPAWN_SETSID : 0)));
}

/*
 * Unless sudoers sets secure_path, sudo looks for its command in our PATH, and
 * passes that PATH on. It may lead into a project.
 */
static void
plan_environment(struct strings *environment, const char *program,
    const struct run_options *how)
{
	const bool is_sudo = equal(program, "sudo");

	for (const char *const *at = how->environment != NULL
		 ? how->environment
		 : (const char *const *)environ;
	     *at != NULL; at++)
		if (!is_sudo || after(*at, "PATH=") == NULL)
			strings_add(environment, *at);
	if (is_sudo)
		strings_add(environment, "PATH=" SYSTEM_PATH);
}

pid_t
spawn(const char *const *argv, const struct run_options *how)
{
	AUTO_FREE char *file = strchr(argv[0], '/') != NULL
	    ? xstrdup(argv[0])
	    : system_program(argv[0]);
	AUTO_STRINGS struct strings environment = { 0 };
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	pid_t pid;

	if (file == NULL)
		return -1;
	if (how == NULL)
		how = &inherit;
	plan_environment(&environment, argv[0], how);
	plan_files(&files, how);
	plan_signals(&attributes, how->detached);
	fflush(stdout);

	const int error = posix_spawn(&pid, file, &files, &attributes,
	    (char *const *)argv, (char *const *)strings_words(&environment));

	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	errno = error;
	return error == 0 ? pid : -1;
}

int
shell_status(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status)
				   : WEXITSTATUS(status);
}

int
wait_for(pid_t pid)
{
	int status;

	if (pid == -1)
		return NOT_STARTED;
	while (waitpid(pid, &status, 0) == -1)
		if (errno != EINTR)
			die_errno("waitpid");
	return shell_status(status);
}

int
run(const char *const *argv, const struct run_options *how)
{
	return wait_for(spawn(argv, how));
}

int
capture(const char *const *argv, const struct run_options *how, char **output,
    size_t *length)
{
	struct run_options piped = how != NULL ? *how : inherit;
	int fds[2];

	make_pipe(fds);
	piped.output = fds[1];

	const pid_t pid = spawn(argv, &piped);

	close_fd(&fds[1]);
	*output = read_stream(fds[0], OUTPUT_MAX, length);
	close_fd(&fds[0]);

	const int status = wait_for(pid);

	if (*output != NULL)
		return status;
	*output = xstrdup("");
	if (length != NULL)
		*length = 0;
	return status != 0 ? status : 1;
}
