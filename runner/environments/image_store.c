#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "channel/image.h"
#include "runner/environments/image_store.h"

/*
 * podman keeps sockets in these folders, and a socket's path has to be short.
 */
#define ID_LENGTH 12

static void
must(const struct folder *store, bool worked)
{
	if (!worked)
		refuse("%s: %s", store->path, strerror(errno));
}

void
image_store_open(struct folder *store)
{
	const struct passwd *me = getpwuid(getuid());

	if (me == NULL)
		refuse("the runner has no home; run claude-safe-install");
	store->path = path_join(me->pw_dir, IMAGES);
	must(store, mkdir(store->path, S_IRWXU) == 0 || errno == EEXIST);
	store->fd =
	    open(store->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	must(store, store->fd != -1);
}

void
image_store_names(const struct folder *store, struct strings *names)
{
	AUTO_STRINGS struct strings all = { 0 };

	must(store, list_folder(store->fd, &all) == 0);
	for (size_t i = 0; i < all.count; i++)
		if (is_image_name(all.items[i]))
			strings_add(names, all.items[i]);
	strings_sort(names);
}

bool
image_store_has(const struct folder *store, const char *name)
{
	return faccessat(store->fd, name, F_OK, 0) == 0;
}

/*
 * The caller has locked the image store, so the folder cannot be taken for
 * rubbish before it has a lock of its own.
 */
static struct folder
hold_and_unlock(const struct folder *store, const char *id)
{
	const int fd = open_beneath(store->fd, id, O_RDONLY | O_DIRECTORY);

	must(store,
	    fd != -1 && flock(fd, LOCK_SH) == 0 &&
		flock(store->fd, LOCK_UN) == 0);
	return (struct folder){ path_join(store->path, id), fd };
}

struct folder
image_store_find(const struct folder *store, const char *name)
{
	must(store, flock(store->fd, LOCK_SH) == 0);

	AUTO_FREE char *id = read_link(store->fd, name);

	if (id == NULL)
		refuse("there is no environment %s; see claude-safe-env list",
		    name);
	return hold_and_unlock(store, id);
}

struct folder
image_store_new(const struct folder *store)
{
	AUTO_FREE char *random = random_name();
	AUTO_FREE char *id = format(".%.*s", ID_LENGTH, random);

	must(store,
	    flock(store->fd, LOCK_SH) == 0 &&
		mkdirat(store->fd, id, 0755) == 0);
	return hold_and_unlock(store, id);
}

void
image_store_move(const struct folder *store, const char *name,
    const struct folder *from, const struct folder *to)
{
	/* The files reach the disk before the name does. */
	must(store, to == NULL || syncfs(to->fd) == 0);
	must(store, flock(store->fd, LOCK_EX) == 0);

	AUTO_FREE char *id = read_link(store->fd, name);

	if (!equal(id != NULL ? id : "",
		from != NULL ? path_name(from->path) : ""))
		refuse("another command has made, changed or removed %s "
		       "meanwhile",
		    name);
	if (to == NULL)
		must(store, unlinkat(store->fd, name, 0) == 0);
	else
		must(store,
		    symlinkat(path_name(to->path), to->fd, "link") == 0 &&
			renameat(to->fd, "link", store->fd, name) == 0);
	must(store, fsync(store->fd) == 0 && flock(store->fd, LOCK_UN) == 0);
}

void
image_store_rubbish(const struct folder *store, struct strings *paths)
{
	AUTO_STRINGS struct strings all = { 0 }, named = { 0 };

	if (flock(store->fd, LOCK_EX) == -1 ||
	    list_folder(store->fd, &all) == -1)
		return;
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] == '.')
			continue;

		char *id = read_link(store->fd, all.items[i]);

		/*
		 * A link that cannot be read may name any folder, so none is
		 * rubbish.
		 */
		if (id == NULL && errno != EINVAL)
			return;
		if (id != NULL)
			strings_take(&named, id);
	}
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] != '.' || strings_has(&named, all.items[i]))
			continue;

		int fd = open_beneath(store->fd, all.items[i], O_RDONLY);

		if (fd != -1 && flock(fd, LOCK_EX | LOCK_NB) == 0)
			strings_take(
			    paths, path_join(store->path, all.items[i]));
		else
			close_fd(&fd);
	}
	flock(store->fd, LOCK_UN);
}
