#include <sys/mman.h>

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/pin.h"
#include "runner/sandbox/linux/bwrap.h"

static int
data_fd(struct bwrap_data *data, const char *text)
{
	const int fd = memfd_create("data", 0);

	if (fd == -1 || write_all(fd, text, strlen(text)) == -1 ||
	    lseek(fd, 0, SEEK_SET) == -1)
		die_errno("cannot prepare the sandbox");
	data->fds = xreallocarray(data->fds, data->count + 1, sizeof(int));
	return data->fds[data->count++] = fd;
}

void
bwrap_data_close(struct bwrap_data *data)
{
	while (data->count > 0)
		close_fd(&data->fds[--data->count]);
	free_pointer(&data->fds);
	data->fds = NULL;
}

/* Adds the two arguments of --file or --ro-bind-data. */
static void
add_data(struct strings *argv, struct bwrap_data *data, const char *text,
    const char *path)
{
	strings_addf(argv, "%d", data != NULL ? data_fd(data, text) : 0);
	strings_add(argv, path);
}

static void
add_step(struct strings *argv, const struct step *step, struct bwrap_data *data)
{
	static const char *const options[] = { [VIEW_READ] = "--ro-bind",
		[VIEW_WRITE] = "--bind",
		[VIEW_LINK] = "--symlink",
		[VIEW_SPECIAL] = "--dev-bind" };

	if (step->kind == VIEW_DATA) {
		strings_add_all(
		    argv, WORDS("--perms", "0400", "--ro-bind-data"));
		add_data(argv, data, step->value, step->path);
	} else if (step->kind == VIEW_EMPTY)
		strings_add_all(argv, WORDS("--tmpfs", step->path));
	else if (step->kind == VIEW_SCRATCH)
		strings_add_all(
		    argv, WORDS("--perms", "1777", "--tmpfs", step->path));
	else
		strings_add_all(
		    argv, WORDS(options[step->kind], step->value, step->path));
}

/* An empty folder is not made read-only if a later step has mounted over it. */
static bool
stays_empty(const struct steps *view, size_t i)
{
	return view->items[i].kind == VIEW_EMPTY &&
	    (i + 1 == view->count ||
		!equal(view->items[i].path, view->items[i + 1].path));
}

/* Root of an image has what a package manager needs, over its files alone. */
static void
add_identity(const char *namespace, struct strings *argv)
{
	if (namespace == NULL) {
		strings_add_all(argv,
		    WORDS("bwrap", "--unshare-user", "--cap-drop", "ALL"));
		return;
	}
	strings_add(argv, "nsenter");
	strings_addf(argv, "--user=%s", namespace);
	strings_add_all(argv,
	    WORDS("--preserve-credentials", "bwrap", "--cap-drop", "ALL"));
	for (const char *const *name = WORDS("CAP_CHOWN", "CAP_DAC_OVERRIDE",
		 "CAP_FOWNER", "CAP_FSETID", "CAP_KILL", "CAP_SETFCAP",
		 "CAP_SETGID", "CAP_SETUID", "CAP_SYS_CHROOT");
	     *name != NULL; name++)
		strings_add_all(argv, WORDS("--cap-add", *name));
}

/*
 * bubblewrap makes ten system calls for each link, and /etc has hundreds, so
 * the helper makes them later. But init needs the loader's files to start, and
 * a mount needs any link on its path.
 */
bool
bwrap_leaves(const struct steps *view, const struct step *step)
{
	if (step->kind != VIEW_LINK || !path_below(step->value, HOST_ETC) ||
	    after(step->path, "/etc/ld") != NULL)
		return false;
	for (size_t i = 0; i < view->count; i++)
		if (view->items[i].kind != VIEW_LINK &&
		    path_within(view->items[i].path, step->path))
			return false;
	return true;
}

void
bwrap_command(const struct request *request, struct bwrap_data *data,
    struct strings *argv)
{
	const struct steps *view = &request->view;
	const char *root = request->settings[SET_ROOT];
	size_t first = 0;

	add_identity(root, argv);
	/* The image itself, which lies under all else. */
	if (root != NULL)
		add_step(argv, &view->items[first++], data);
	strings_add_all(argv,
	    WORDS("--unshare-pid", "--unshare-ipc", "--unshare-uts",
		"--unshare-cgroup-try", "--die-with-parent", "--as-pid-1",
		"--proc", "/proc", "--dev", "/dev"));
	if (request->settings[SET_NETWORK] != NULL)
		strings_add(argv, "--unshare-net");
	strings_add_all(argv,
	    WORDS("--perms", "0755", "--dir", "/.mask", "--perms", "0000",
		"--dir", MASK_FOLDER, "--perms", "0000", "--file"));
	add_data(argv, data, "", MASK_FILE);
	strings_add_all(
	    argv, WORDS("--symlink", GIT_SESSION_CONFIG, MASK_GIT_CONFIG));
	if (root == NULL)
		strings_add_all(argv, WORDS("--dir", OPENED));
	for (size_t i = first; i < view->count; i++)
		if (!bwrap_leaves(view, &view->items[i]))
			add_step(argv, &view->items[i], data);
	/*
	 * These become read-only last, because mount points had to be made in
	 * them.
	 */
	for (size_t i = 0; i < view->count; i++)
		if (stays_empty(view, i))
			strings_add_all(
			    argv, WORDS("--remount-ro", view->items[i].path));
	strings_add_all(argv, WORDS("--chdir", "/"));
}
