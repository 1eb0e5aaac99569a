#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/helper/home_links.h"

/* A file of the session's own gets this suffix while a link takes its place. */
#define KEPT_SUFFIX ".kept"
#define LIST_MAX ((size_t)16 << 20)

static int
open_store(const struct request *request)
{
	const int store = open(
	    request->settings[SET_STORE], O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (store == -1)
		die_errno("%s", request->settings[SET_STORE]);
	return store;
}

/*
 * The session may have changed anything in its home, so a failure is ignored.
 */
static void
remove_link(int store, const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = open_beneath(store, parent, O_HANDLE);
	const char *name = path_name(path);
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);
	AUTO_FREE char *target = read_link(folder, name);

	if (target != NULL && unlinkat(folder, name, 0) == 0)
		renameat(folder, kept, folder, name);
}

void
home_links_clear(const struct request *request)
{
	AUTO_CLOSE int list =
	    open(request->settings[SET_LINK_LIST], O_RDWR | O_CLOEXEC);
	size_t length;

	if (list == -1 || flock(list, LOCK_EX | LOCK_NB) == -1)
		return;

	AUTO_CLOSE int store = open_store(request);
	AUTO_FREE char *paths = read_fd(list, LIST_MAX, &length);

	if (paths == NULL)
		die_errno("%s", request->settings[SET_LINK_LIST]);
	for (size_t at = 0; at < length; at += strlen(paths + at) + 1)
		remove_link(store, paths + at);
	if (ftruncate(list, 0) == -1)
		die_errno("%s", request->settings[SET_LINK_LIST]);
}

static int
make_link(int store, const struct step *link)
{
	AUTO_FREE char *parent = path_parent(link->path);
	AUTO_CLOSE int folder = make_beneath(store, parent, S_IRWXU);
	const char *name = path_name(link->path);
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);

	if (folder == -1)
		return -1;

	AUTO_FREE char *present = read_link(folder, name);

	if (present != NULL && equal(present, link->value))
		return 0;
	if (renameat(folder, name, folder, kept) == -1 && errno != ENOENT)
		return -1;
	return symlinkat(link->value, folder, name);
}

void
home_links_make(const struct request *request)
{
	const char *name = request->settings[SET_LINK_LIST];

	if (request->links.count == 0)
		return;

	AUTO_CLOSE int store = open_store(request);
	const int list = open(
	    name, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (list == -1 || flock(list, LOCK_SH) == -1)
		die_errno("%s", name);
	for (size_t i = 0; i < request->links.count; i++) {
		const struct step *link = &request->links.items[i];

		if (write_all(list, link->path, strlen(link->path) + 1) == -1)
			die_errno("%s", name);
		if (make_link(store, link) == -1)
			warning_errno("the session has %s under that name only",
			    link->value);
	}
}
