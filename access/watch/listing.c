#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "access/watch/listing.h"
#include "base/path.h"
#include "base/user.h"
#include "git/parts.h"

static void
note_departures(const struct table *before, const struct table *now,
    const char *path, struct changes *changes)
{
	const char *name;
	json_t *inode;

	json_object_foreach(before->map, name, inode)
		if (table_get(now, name) == 0)
			changes_add_child(changes, path, name, CHANGE_SEEN);
}

int
listing_update(
    struct table *known, int dir, const char *path, struct changes *changes)
{
	AUTO_CLOSE int fd =
	    openat(dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *stream = fd == -1 ? NULL : fdopendir(fd);
	AUTO_TABLE struct table before = *known;
	const struct dirent *entry;

	*known = (struct table){ 0 };
	if (stream == NULL)
		return -1;
	steal_fd(&fd);
	while (errno = 0, (entry = readdir(stream)) != NULL) {
		const int64_t was = table_get(&before, entry->d_name);

		if (equal(entry->d_name, ".") || equal(entry->d_name, ".."))
			continue;
		table_set(known, entry->d_name, (int64_t)entry->d_ino);
		/* A file that has replaced another usually came by a rename. */
		if (changes != NULL && was != (int64_t)entry->d_ino)
			changes_add_arrival(changes, path, entry->d_name,
			    entry->d_type == DT_DIR ||
				entry->d_type == DT_UNKNOWN,
			    was != 0);
	}

	const int error = errno;

	closedir(stream);
	if (changes != NULL)
		note_departures(&before, known, path, changes);
	errno = error;
	return error == 0 ? 0 : -1;
}

/* An empty private file of yours may be about to hold a key. */
bool
content_matters(const char *name, const struct stat *st)
{
	AUTO_FREE char *folded = path_fold(name);

	return S_ISREG(st->st_mode) &&
	    (words_have(git_part_names, folded) ||
		equal(folded, "settings.local.json") ||
		(st->st_uid == you()->uid && st->st_size == 0 &&
		    (st->st_mode & (S_IRWXG | S_IRWXO)) == 0));
}
