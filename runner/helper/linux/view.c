#include <sys/syscall.h>

#include <fcntl.h>
#include <linux/mount.h>
#include <unistd.h>

#include "base/say.h"
#include "channel/login.h"
#include "runner/helper/linux/mounts.h"
#include "runner/helper/linux/view.h"
#include "runner/sandbox/linux/bwrap.h"

struct finishing {
	int namespace;
	const struct request *request;
};

static void
mask_login(void)
{
	AUTO_CLOSE int fd = open(LOGIN_MOUNT, O_HANDLE | O_CLOEXEC);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1 || mount_mask(fd, &st) == -1)
		die_errno("cannot mask the login");
}

static void
finish(void *argument)
{
	const struct finishing *finishing = argument;
	const struct steps *view = &finishing->request->view;
	struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };

	enter_namespace(finishing->namespace);
	for (const struct step *step = view->items;
	     step < view->items + view->count; step++)
		if (bwrap_leaves(view, step) &&
		    symlink(step->value, step->path) == -1)
			die_errno("cannot make the view: %s", step->path);
	if (finishing->request->settings[SET_LOGIN] != NULL)
		mask_login();
	if (syscall(SYS_mount_setattr, AT_FDCWD, "/", 0, &read_only,
		sizeof(read_only)) == -1)
		die_errno("cannot make the view read-only");
}

void
view_finish(int namespace, const struct request *request)
{
	if (!as_owner(
		namespace, finish, &(struct finishing){ namespace, request }))
		die("ending the session");
}
