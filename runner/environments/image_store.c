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

/* podman keeps sockets in there, and their paths have to be short. */
#define ID_LENGTH 12

static char *image_store_path;
static int image_store = -1;

static void
must(bool worked)
{
	if (!worked)
		refuse("%s: %s", image_store_path, strerror(errno));
}

void
image_store_open(void)
{
	const struct passwd *me = getpwuid(getuid());

	if (me == NULL)
		refuse("the runner has no home; run claude-safe-install");
	image_store_path = path_join(me->pw_dir, IMAGES);
	must(mkdir(image_store_path, S_IRWXU) == 0 || errno == EEXIST);
	image_store = open(
	    image_store_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	must(image_store != -1);
}

void
image_store_names(struct strings *names)
{
	AUTO_STRINGS struct strings all = { 0 };

	must(list_folder(image_store, &all) == 0);
	for (size_t i = 0; i < all.count; i++)
		if (is_image_name(all.items[i]))
			strings_add(names, all.items[i]);
	strings_sort(names);
}

bool
image_store_has(const char *name)
{
	return faccessat(image_store, name, F_OK, 0) == 0;
}

/* Called with the shelf locked, so that it is not taken for rubbish. */
static struct folder
hold_and_unlock(const char *id)
{
	const int fd = open_beneath(image_store, id, O_RDONLY | O_DIRECTORY);

	must(fd != -1 && flock(fd, LOCK_SH) == 0 &&
	    flock(image_store, LOCK_UN) == 0);
	return (struct folder){ path_join(image_store_path, id), fd };
}

struct folder
image_store_find(const char *name)
{
	must(flock(image_store, LOCK_SH) == 0);

	AUTO_FREE char *id = read_link(image_store, name);

	if (id == NULL)
		refuse("there is no environment %s; see claude-safe-env list",
		    name);
	return hold_and_unlock(id);
}

struct folder
image_store_new(void)
{
	AUTO_FREE char *random = random_name();
	AUTO_FREE char *id = format(".%.*s", ID_LENGTH, random);

	must(flock(image_store, LOCK_SH) == 0 &&
	    mkdirat(image_store, id, 0755) == 0);
	return hold_and_unlock(id);
}

void
image_store_move(
    const char *name, const struct folder *from, const struct folder *to)
{
	/* The files reach the disk before the name does. */
	must(to == NULL || syncfs(to->fd) == 0);
	must(flock(image_store, LOCK_EX) == 0);

	AUTO_FREE char *id = read_link(image_store, name);

	if (!equal(id != NULL ? id : "",
		from != NULL ? path_name(from->path) : ""))
		refuse("another command has made, changed or removed %s "
		       "meanwhile",
		    name);
	if (to == NULL)
		must(unlinkat(image_store, name, 0) == 0);
	else
		must(symlinkat(path_name(to->path), to->fd, "link") == 0 &&
		    renameat(to->fd, "link", image_store, name) == 0);
	must(fsync(image_store) == 0 && flock(image_store, LOCK_UN) == 0);
}

void
image_store_rubbish(struct strings *paths)
{
	AUTO_STRINGS struct strings all = { 0 }, named = { 0 };

	if (flock(image_store, LOCK_EX) == -1 ||
	    list_folder(image_store, &all) == -1)
		return;
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] == '.')
			continue;

		char *id = read_link(image_store, all.items[i]);

		/* It might have led to any of them. */
		if (id == NULL && errno != EINVAL)
			return;
		if (id != NULL)
			strings_take(&named, id);
	}
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] != '.' || strings_has(&named, all.items[i]))
			continue;

		int fd = open_beneath(image_store, all.items[i], O_RDONLY);

		if (fd != -1 && flock(fd, LOCK_EX | LOCK_NB) == 0)
			strings_take(
			    paths, path_join(image_store_path, all.items[i]));
		else
			close_fd(&fd);
	}
	flock(image_store, LOCK_UN);
}
