#include <sys/random.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define O_READ (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

static int
open_step(int dir, const char *name, int flags, mode_t make)
{
	if (equal(name, "..")) {
		errno = EXDEV;
		return -1;
	}
	if (make != 0 && mkdirat(dir, name, make) == -1 && errno != EEXIST)
		return -1;
	if ((flags & O_HANDLE) != O_HANDLE)
		flags |= O_NOFOLLOW;
	return openat(dir, name, flags | O_CLOEXEC, 0600);
}

static int
descend(int dir, const char *path, int flags, mode_t make)
{
	AUTO_STRINGS struct strings names = { 0 };

	strings_split(&names, path, "/");
	int fd = open_step(dir, *path == '/' ? "/" : ".",
	    names.count > 0 ? O_THROUGH : flags, 0);
	for (size_t i = 0; i < names.count && fd != -1; i++) {
		AUTO_CLOSE int parent = fd;

		fd = open_step(parent, names.items[i],
		    i + 1 < names.count ? O_THROUGH : flags, make);
	}
	return fd;
}

int
open_beneath(int dir, const char *path, int flags)
{
	return descend(dir, path, flags, 0);
}

int
make_beneath(int dir, const char *path, mode_t mode)
{
	return descend(dir, path, O_RDONLY | O_DIRECTORY, mode);
}

int
make_folders(const char *path, mode_t mode)
{
	AUTO_FREE char *parent = path_parent(path);

	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return 0;
	if (errno != ENOENT || *parent == '\0' ||
	    make_folders(parent, mode) == -1)
		return -1;
	return mkdir(path, mode) == 0 || errno == EEXIST ? 0 : -1;
}

char *
read_stream(int fd, size_t limit, size_t *length)
{
	size_t used = 0, room = 4096;
	char *data = xcalloc(room, 1);
	ssize_t got;

	while ((got = read(fd, data + used, room - used - 1)) != 0) {
		if (got == -1 && errno == EINTR)
			continue;
		if (got == -1 || (used += (size_t)got) > limit) {
			errno = got == -1 ? errno : EFBIG;
			free_pointer(&data);
			return NULL;
		}
		if (used + 1 == room)
			data = xreallocarray(data, room *= 2, 1);
	}
	data[used] = '\0';
	if (length != NULL)
		*length = used;
	return data;
}

char *
read_fd(int fd, size_t limit, size_t *length)
{
	struct stat st;

	if (fstat(fd, &st) == -1)
		return NULL;
	if (!S_ISREG(st.st_mode)) {
		errno = S_ISDIR(st.st_mode) ? EISDIR : EINVAL;
		return NULL;
	}
	return read_stream(fd, limit, length);
}

char *
read_file(const char *path, size_t limit, size_t *length)
{
	AUTO_CLOSE int fd = open(path, O_READ);

	return fd == -1 ? NULL : read_fd(fd, limit, length);
}

char *
read_beneath(int dir, const char *path, size_t limit, size_t *length)
{
	AUTO_CLOSE int fd = open_beneath(dir, path, O_READ);

	return fd == -1 ? NULL : read_fd(fd, limit, length);
}

char *
read_link(int dir, const char *name)
{
	char target[PATH_MAX];
	const ssize_t length = readlinkat(dir, name, target, sizeof(target));

	return length == -1 ? NULL : xstrndup(target, (size_t)length);
}

int
list_folder_apart(int dir, struct strings *folders, struct strings *others)
{
	AUTO_CLOSE int fd = openat(dir, ".", O_READ | O_DIRECTORY);
	DIR *stream = fd == -1 ? NULL : fdopendir(fd);
	const struct dirent *entry;

	if (stream == NULL)
		return -1;
	steal_fd(&fd);
	while (errno = 0, (entry = readdir(stream)) != NULL)
		if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
			strings_add(entry->d_type == DT_DIR ||
				    entry->d_type == DT_UNKNOWN
				? folders
				: others,
			    entry->d_name);

	const int error = errno;

	closedir(stream);
	errno = error;
	return error == 0 ? 0 : -1;
}

int
list_folder(int dir, struct strings *names)
{
	return list_folder_apart(dir, names, names);
}

int
folder_names(const char *path, struct strings *names)
{
	AUTO_CLOSE int dir = open(path, O_READ | O_DIRECTORY);

	return dir == -1 ? -1 : list_folder(dir, names);
}

int
write_all(int fd, const void *data, size_t length)
{
	for (size_t done = 0; done < length;) {
		const ssize_t put =
		    write(fd, (const char *)data + done, length - done);

		if (put == -1 && errno != EINTR)
			return -1;
		if (put > 0)
			done += (size_t)put;
	}
	return 0;
}

int
pump(int from, int to)
{
	char data[1 << 16];
	ssize_t got;

	while ((got = read(from, data, sizeof(data))) != 0)
		if (got == -1 ? errno != EINTR
			      : write_all(to, data, (size_t)got) == -1)
			return -1;
	return 0;
}

char *
random_name(void)
{
	uint64_t bits[2];

	if (getentropy(bits, sizeof(bits)) == -1)
		die_errno("getentropy");
	return format("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}

static char *
draft_prefix(const char *name)
{
	return format(".claude-safe-new.%016" PRIx64 ".", hash_text(name));
}

static int
replace(int dir, const char *name, const void *data, size_t length, mode_t mode,
    bool durable)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *prefix = draft_prefix(name);
	AUTO_FREE char *temporary = format("%s%s", prefix, token);
	AUTO_CLOSE int fd = openat(
	    dir, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd == -1)
		return -1;
	if (write_all(fd, data, length) == 0 && fchmod(fd, mode) == 0 &&
	    (!durable || fsync(fd) == 0) &&
	    renameat(dir, temporary, dir, name) == 0)
		return 0;

	const int error = errno;

	unlinkat(dir, temporary, 0);
	errno = error;
	return -1;
}

void
remove_drafts(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *prefix = draft_prefix(path_name(path));
	AUTO_CLOSE int dir = open_beneath(AT_FDCWD, parent, O_THROUGH);
	AUTO_STRINGS struct strings names = { 0 };

	if (dir == -1 || list_folder(dir, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++)
		if (after(names.items[i], prefix) != NULL)
			unlinkat(dir, names.items[i], 0);
}

int
replace_file(
    int dir, const char *name, const void *data, size_t length, mode_t mode)
{
	return replace(dir, name, data, length, mode, true);
}

int
replace_copy(int dir, const char *name, const char *text, mode_t mode)
{
	return replace(dir, name, text, strlen(text), mode, false);
}

bool
exists(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0;
}

bool
same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

char *
current_folder(void)
{
	char *folder = realpath(".", NULL);

	if (folder == NULL)
		die_errno("the current folder");
	return folder;
}

char *
file_number(const struct stat *st)
{
	return format("%ju:%ju", (uintmax_t)st->st_dev, (uintmax_t)st->st_ino);
}

char *
path_resolve(const char *path)
{
	char *real = realpath(path, NULL);

	if (real != NULL)
		return real;
	if (*path != '/' || equal(path, "/"))
		return xstrdup(path);

	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *folder = path_resolve(parent);
	const char *name = path_name(path);

	if (equal(name, ".."))
		return path_parent(folder);
	return path_join(folder, equal(name, ".") ? "" : name);
}

char *
path_tidy(const char *path)
{
	AUTO_STRINGS struct strings names = { 0 };
	char *tidy = xstrdup("/");

	strings_split(&names, path, "/");
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *next =
		    path_join(tidy, equal(name, ".") ? "" : name);

		free(tidy);
		tidy = equal(name, "..") ? path_resolve(next) : xstrdup(next);
	}
	return tidy;
}

struct timespec
time_now(void)
{
	struct timespec time;

	if (clock_gettime(CLOCK_REALTIME, &time) == -1)
		die_errno("clock_gettime");
	return time;
}

int64_t
now_ms(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now) == -1)
		die_errno("clock_gettime");
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t
ms_between(struct timespec from, struct timespec to)
{
	return (int64_t)(to.tv_sec - from.tv_sec) * 1000 +
	    (to.tv_nsec - from.tv_nsec) / 1000000;
}

bool
is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec
				    : a.tv_nsec > b.tv_nsec;
}

char *
time_text(time_t when)
{
	char text[sizeof("2000-01-01T00:00:00Z")];
	struct tm utc;

	if (gmtime_r(&when, &utc) == NULL ||
	    strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", &utc) == 0)
		return xstrdup("");
	return xstrdup(text);
}
