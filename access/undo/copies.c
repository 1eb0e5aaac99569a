#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/copies.h"
#include "base/copy.h"
#include "base/file.h"
#include "base/say.h"

/* Threads that make files in one folder wait for each other. */
#define FOLDERS 16U
#define FOLDER "files/%u"

struct name {
	char text[40];
};

static struct name
name_of(uint64_t number)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), FOLDER "/%" PRIu64,
	    (unsigned)(number % FOLDERS), number);
	return name;
}

static int
make_folder_for(int backup, uint64_t number)
{
	AUTO_FREE char *name = format(FOLDER, (unsigned)(number % FOLDERS));
	AUTO_CLOSE int folder = make_beneath(backup, name, 0700);

	return folder == -1 ? -1 : 0;
}

/* After a failure: the folder may be new, or a killed save left the name. */
static bool
clear_the_way(int backup, uint64_t number)
{
	if (errno == ENOENT)
		return make_folder_for(backup, number) == 0;
	return errno == EEXIST &&
	    unlinkat(backup, name_of(number).text, 0) == 0;
}

off_t
copy_add(int backup, uint64_t number, int from, off_t size)
{
	const struct name name = name_of(number);
	const off_t copied = copy_to_name(from, backup, name.text, size);

	return copied == -1 && clear_the_way(backup, number)
	    ? copy_to_name(from, backup, name.text, size)
	    : copied;
}

off_t
copy_add_text(int backup, uint64_t number, const char *text)
{
	AUTO_CLOSE int fd = make_folder_for(backup, number) == 0
	    ? openat(backup, name_of(number).text,
		  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)
	    : -1;

	return fd == -1 || write_all(fd, text, strlen(text)) == -1
	    ? -1
	    : (off_t)strlen(text);
}

int
copy_open(int backup, const struct version *version)
{
	AUTO_CLOSE int fd =
	    openat(backup, name_of(version->copy).text, O_RDONLY | O_CLOEXEC);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		return -1;
	errno = EIO;
	return st.st_size == version->size ? steal_fd(&fd) : -1;
}

char *
copy_read(int backup, const struct version *version, size_t limit)
{
	AUTO_CLOSE int fd = copy_open(backup, version);

	return fd == -1 ? NULL : read_fd(fd, limit, NULL);
}

bool
copy_exists(int backup, uint64_t number)
{
	return faccessat(backup, name_of(number).text, F_OK, 0) == 0;
}

bool
copy_equals(int backup, const struct version *version, int fd)
{
	AUTO_CLOSE int copy = copy_open(backup, version);
	char saved[16384], found[sizeof(saved)];

	for (off_t at = 0; copy != -1;) {
		const ssize_t length = pread(copy, saved, sizeof(saved), at);

		if (length == -1 ||
		    pread(fd, found, sizeof(found), at) != length ||
		    memcmp(saved, found, (size_t)length) != 0)
			break;
		if (length == 0)
			return true;
		at += length;
	}
	return false;
}

/* Sets a bit for each copy that a version has. Returns their size. */
static uint64_t
mark_used(const struct versions *list, uint8_t *used)
{
	uint64_t size = 0;

	for (size_t i = 0; i < list->count; i++) {
		const uint64_t copy = list->items[i].copy;

		if (copy == 0 || copy > list->last_copy ||
		    used[copy / 8] >> copy % 8 & 1)
			continue;
		used[copy / 8] |= (uint8_t)(1U << copy % 8);
		size += (uint64_t)list->items[i].size;
	}
	return size;
}

uint64_t
copies_size(const struct versions *list)
{
	AUTO_FREE uint8_t *used = xcalloc(list->last_copy / 8 + 1, 1);

	return mark_used(list, used);
}

static void
sweep_folder(int folder, const uint8_t *used, uint64_t last)
{
	AUTO_STRINGS struct strings names = { 0 };
	uint64_t copy;

	if (list_folder(folder, &names) == -1)
		warning_errno("cannot prune the saves");
	for (size_t i = 0; i < names.count; i++)
		if ((!parse_number(names.items[i], last, &copy) ||
			(used[copy / 8] >> copy % 8 & 1) == 0) &&
		    unlinkat(folder, names.items[i], 0) == -1)
			warning_errno("cannot prune copy %s", names.items[i]);
}

void
copies_sweep(int backup, const struct versions *list)
{
	AUTO_FREE uint8_t *used = xcalloc(list->last_copy / 8 + 1, 1);

	mark_used(list, used);
	for (unsigned i = 0; i < FOLDERS; i++) {
		AUTO_FREE char *name = format(FOLDER, i);
		AUTO_CLOSE int folder = open_beneath(backup, name, O_RDONLY);

		if (folder != -1)
			sweep_folder(folder, used, list->last_copy);
	}
}
