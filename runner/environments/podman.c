#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "runner/environments/image_store.h"
#include "runner/environments/podman.h"
#include "runner/sandbox/linux/children.h"

#define REMOTE "docker://"
#define GLANCE_MS 10
#define OUTPUT_MAX ((size_t)1 << 20)

/* vfs works on any filesystem, and its top layer is the whole tree. */
#define PODMAN                                                  \
	"podman --root \"$HOME/storage\" --storage-driver vfs " \
	"--cgroup-manager cgroupfs --events-backend none --log-level error "

/* $1 is the tree to make, and the rest is how to get the image. */
static const char unpack[] =
    "to=$1; shift; image=$(" PODMAN "\"$@\"); "
    "tree=$(" PODMAN "image mount \"$image\"); " PODMAN
    "image inspect --format '{{range .Config.Env}}{{println .}}{{end}}' "
    "\"$image\"; mv \"$tree\" \"$to\"";
static const char enter[] = "exec " PODMAN "unshare sh -ec \"$@\"";

static pid_t
start(const struct podman *podman, const char *const *before,
    const char *const *rest, int input, int output)
{
	AUTO_STRINGS struct strings argv = { 0 };

	strings_add_all(&argv, before);
	strings_add_all(&argv, rest);
	return spawn(strings_words(&argv),
	    &(struct run_options){
		.environment = strings_words(&podman->environment),
		.input = input != -1 ? input : 0,
		.output = output });
}

static pid_t
start_podman(const struct podman *podman, const char *const *script, int input,
    int output)
{
	return start(
	    podman, WORDS("sh", "-c", enter, "sh"), script, input, output);
}

static pid_t
start_inside(const struct podman *podman, const char *const *argv, int output)
{
	AUTO_FREE char *option = format("--user=%s", podman->namespace);

	return start(podman, WORDS("nsenter", option, "--preserve-credentials"),
	    argv, -1, output);
}

static int
new_output(void)
{
	const int fd = memfd_create("output", MFD_CLOEXEC);

	if (fd == -1)
		refuse("memfd_create: %s", strerror(errno));
	return fd;
}

static char *
await(const struct podman *podman, pid_t pid, const char *name, int output)
{
	struct pollfd gone = { .fd = podman->caller, .events = POLLRDHUP };
	int status = -1;

	while (pid != -1 && waitpid(pid, &status, WNOHANG) == 0)
		if (poll(&gone, 1, GLANCE_MS) == 1)
			refuse("interrupted");

	char *text = status == 0 && lseek(output, 0, SEEK_SET) == 0
	    ? read_fd(output, OUTPUT_MAX, NULL)
	    : NULL;

	if (text == NULL)
		refuse("%s failed, and nothing was changed", name);
	return text;
}

static void
open_namespace(struct podman *podman)
{
	char pid[16] = "";
	int ends[2];

	make_pipe(ends);
	start_podman(podman, WORDS("echo $$; exec sleep 600"), -1, ends[1]);
	close_fd(&ends[1]);

	const bool started = read(ends[0], pid, sizeof(pid) - 1) > 0;
	AUTO_FREE char *path = format("/proc/%s/ns/user", trim(pid));
	const int fd = started ? open(path, O_RDONLY | O_CLOEXEC) : -1;

	close_fd(&ends[0]);
	if (fd == -1)
		refuse("podman cannot make a user namespace; run "
		       "claude-safe-install --environments");
	podman->namespace = format("/proc/%d/fd/%d", getpid(), fd);
}

void
podman_begin(struct podman *podman, const char *const *variables)
{
	/* podman's pause process leaves its parent, and so comes to us. */
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) == -1)
		refuse("prctl: %s", strerror(errno));
	podman->scratch = image_store_new(podman->store);
	if (fchmod(podman->scratch.fd, S_IRWXU) == -1)
		refuse("%s: %s", podman->scratch.path, strerror(errno));
	strings_add(&podman->environment, "PATH=" SYSTEM_PATH);
	strings_addf(&podman->environment, "HOME=%s", podman->scratch.path);
	strings_addf(&podman->environment, "TMPDIR=%s", podman->scratch.path);
	strings_addf(
	    &podman->environment, "XDG_RUNTIME_DIR=%s", podman->scratch.path);
	strings_add_all(&podman->environment, variables);
	open_namespace(podman);
}

char *
podman_unpack(const struct podman *podman, const char *origin, int tarball,
    const char *to)
{
	AUTO_CLOSE int output = new_output();
	/*
	 * We force this transport, since podman's others read the runner's
	 * files.
	 */
	AUTO_FREE char *remote =
	    format("%s%s", after(origin, REMOTE) != NULL ? "" : REMOTE, origin);
	const pid_t pid = start_podman(podman,
	    tarball != -1 ? WORDS(unpack, "sh", to, "import", "--quiet", "-")
			  : WORDS(unpack, "sh", to, "pull", remote),
	    tarball, output);

	return await(podman, pid, "podman", output);
}

void
podman_clear_up(struct podman *podman)
{
	AUTO_STRINGS struct strings rubbish = { 0 };

	if (podman->scratch.fd == -1)
		return;
	children_end();
	close_fd(&podman->scratch.fd);
	if (podman->namespace == NULL)
		return;
	image_store_rubbish(podman->store, &rubbish);
	for (size_t i = 0; i < rubbish.count; i++)
		wait_for(start_inside(
		    podman, WORDS("rm", "-rf", rubbish.items[i]), 0));
}

char *
namespace_run(const struct podman *podman, const char *const *argv)
{
	AUTO_CLOSE int output = new_output();

	return await(
	    podman, start_inside(podman, argv, output), argv[0], output);
}
