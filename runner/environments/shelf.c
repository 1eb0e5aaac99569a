#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "runner/environments/images.h"
#include "runner/environments/shelf.h"

/* podman keeps sockets in there, and their paths have to be short. */
#define ID_LENGTH 12

static char *shelf_path;
static int shelf = -1;

static void
must(bool worked)
{
	if (!worked)
		refuse("%s: %s", shelf_path, strerror(errno));
}

void
shelf_open(void)
{
	const struct passwd *me = getpwuid(getuid());

	if (me == NULL)
		refuse("the runner has no home; run claude-safe-install");
	shelf_path = path_join(me->pw_dir, IMAGES);
	must(mkdir(shelf_path, S_IRWXU) == 0 || errno == EEXIST);
	shelf =
	    open(shelf_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	must(shelf != -1);
}

void
shelf_names(struct strings *names)
{
	AUTO_STRINGS struct strings all = { 0 };

	must(list_folder(shelf, &all) == 0);
	for (size_t i = 0; i < all.count; i++)
		if (is_image_name(all.items[i]))
			strings_add(names, all.items[i]);
	strings_sort(names);
}

bool
shelf_has(const char *name)
{
	return faccessat(shelf, name, F_OK, 0) == 0;
}

/* Called with the shelf locked, so that it is not taken for rubbish. */
static struct folder
hold_and_unlock(const char *id)
{
	const int fd = open_beneath(shelf, id, O_RDONLY | O_DIRECTORY);

	must(fd != -1 && flock(fd, LOCK_SH) == 0 && flock(shelf, LOCK_UN) == 0);
	return (struct folder){ path_join(shelf_path, id), fd };
}

struct folder
shelf_find(const char *name)
{
	must(flock(shelf, LOCK_SH) == 0);

	AUTO_FREE char *id = read_link(shelf, name);

	if (id == NULL)
		refuse("there is no environment %s; see claude-safe-env list",
		    name);
	return hold_and_unlock(id);
}

struct folder
shelf_new(void)
{
	AUTO_FREE char *random = random_name();
	AUTO_FREE char *id = format(".%.*s", ID_LENGTH, random);

	must(flock(shelf, LOCK_SH) == 0 && mkdirat(shelf, id, 0755) == 0);
	return hold_and_unlock(id);
}

void
shelf_move(const char *name, const struct folder *from, const struct folder *to)
{
	/* The files reach the disk before the name does. */
	must(to == NULL || syncfs(to->fd) == 0);
	must(flock(shelf, LOCK_EX) == 0);

	AUTO_FREE char *id = read_link(shelf, name);

	if (!equal(id != NULL ? id : "",
		from != NULL ? path_name(from->path) : ""))
		refuse("another command has made, changed or removed %s "
		       "meanwhile",
		    name);
	if (to == NULL)
		must(unlinkat(shelf, name, 0) == 0);
	else
		must(symlinkat(path_name(to->path), to->fd, "link") == 0 &&
		    renameat(to->fd, "link", shelf, name) == 0);
	must(fsync(shelf) == 0 && flock(shelf, LOCK_UN) == 0);
}

void
shelf_rubbish(struct strings *paths)
{
	AUTO_STRINGS struct strings all = { 0 }, named = { 0 };

	if (flock(shelf, LOCK_EX) == -1 || list_folder(shelf, &all) == -1)
		return;
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] == '.')
			continue;

		char *id = read_link(shelf, all.items[i]);

		/* It might have led to any of them. */
		if (id == NULL && errno != EINVAL)
			return;
		if (id != NULL)
			strings_take(&named, id);
	}
	for (size_t i = 0; i < all.count; i++) {
		if (*all.items[i] != '.' || strings_has(&named, all.items[i]))
			continue;

		int fd = open_beneath(shelf, all.items[i], O_RDONLY);

		if (fd != -1 && flock(fd, LOCK_EX | LOCK_NB) == 0)
			strings_take(
			    paths, path_join(shelf_path, all.items[i]));
		else
			close_fd(&fd);
	}
	flock(shelf, LOCK_UN);
}
