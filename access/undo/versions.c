#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/versions.h"
#include "base/escape.h"
#include "base/file.h"

#define LIST "list"
#define DRAFT "list.new"
#define HEADER "claude-safe undo 1 "
#define LIST_MAX UINT32_MAX

/*
 * Reads a number and the blank after it. A mistake leaves `*at' NULL. This is
 * three times as fast as strtoull(3), which would be a tenth of a launch.
 */
static uint64_t
field(char **at, unsigned base)
{
	uint64_t number = 0;
	char *next = *at;

	if (next == NULL)
		return 0;
	for (; (unsigned)(*next - '0') < base; next++)
		number = number * base + (unsigned)(*next - '0');
	*at = next != *at && *next == ' ' ? next + 1 : NULL;
	return number;
}

static bool
parse_line(char *at, struct version *version)
{
	version->from = (uint32_t)field(&at, 10);
	version->until = (uint32_t)field(&at, 10);
	version->copy = field(&at, 10);
	version->mode = (uint16_t)field(&at, 8);
	version->group = (uint32_t)field(&at, 10);
	version->size = (int64_t)field(&at, 10);
	version->mtime = (int64_t)field(&at, 10);
	version->inode = field(&at, 10);
	version->stamp = field(&at, 10);
	version->marks = field(&at, 10) & 0x7fff;
	version->path = at;
	if (at != NULL && strchr(at, '\\') != NULL) {
		AUTO_FREE char *path = decode_bytes(at);

		memcpy(at, path, strlen(path) + 1);
	}
	return at != NULL;
}

static int
by_path_and_age(const void *one, const void *other)
{
	const struct version *a = one, *b = other;
	const int order = strcmp(a->path, b->path);

	return order != 0 ? order : (a->from > b->from) - (a->from < b->from);
}

/* Gives the next line without its end, or NULL unless there is a whole one. */
static char *
next_line(FILE *file, char **line, size_t *room)
{
	const ssize_t length = getline(line, room, file);

	if (length <= 0 || (*line)[length - 1] != '\n')
		return NULL;
	(*line)[length - 1] = '\0';
	return *line;
}

/*
 * The header has the count, so a list that was cut short is noticed. Only the
 * paths are kept, so most pages of `text' are never touched.
 */
static bool
parse(struct versions *list, FILE *file, size_t length)
{
	AUTO_FREE char *line = NULL;
	size_t room = 0;
	char *at = next_line(file, &line, &room);

	at = at != NULL && after(at, HEADER) != NULL ? at + strlen(HEADER)
						     : NULL;
	list->save = (uint32_t)field(&at, 10);
	list->last_copy = field(&at, 10);

	const uint64_t count = field(&at, 10);

	if (at == NULL || count > length)
		return false;
	list->items = xcalloc(count, sizeof(struct version));
	list->text = xcalloc(length, 1);
	for (size_t used = 0; list->count < count; list->count++) {
		struct version *version = &list->items[list->count];

		if (!parse_line(next_line(file, &line, &room), version))
			return false;

		const size_t size = strlen(version->path) + 1;

		if (size > length - used)
			return false;
		version->path = memcpy(list->text + used, version->path, size);
		used += size;
		if (list->count > 0 &&
		    by_path_and_age(version - 1, version) >= 0)
			return false;
	}
	return getc(file) == EOF;
}

int
versions_load(struct versions *list, int folder)
{
	AUTO_CLOSE int fd = open_beneath(folder, LIST, O_RDONLY);
	struct stat st;

	*list = (struct versions){ 0 };
	if (fd == -1)
		return errno == ENOENT ? 0 : -1;

	FILE *file = fstat(fd, &st) == 0 ? fdopen(fd, "r") : NULL;

	if (file == NULL)
		return -1;
	steal_fd(&fd);
	list->written = st.st_mtime;

	const bool parsed =
	    st.st_size <= LIST_MAX && parse(list, file, (size_t)st.st_size);
	const int error = ferror(file) ? errno : parsed ? 0 : EILSEQ;

	/* Nothing was written, so closing can lose nothing. */
	(void)fclose(file);
	errno = error;
	return error == 0 ? 0 : -1;
}

static bool
print_line(FILE *file, const struct version *version)
{
	AUTO_FREE char *path = encode_bytes(version->path);

	return fprintf(file,
		   "%" PRIu32 " %" PRIu32 " %" PRIu64 " %o %" PRIu32 " %" PRIu64
		   " %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %s\n",
		   version->from, version->until, version->copy,
		   (unsigned)version->mode, version->group,
		   (uint64_t)version->size, (uint64_t)version->mtime,
		   version->inode, version->stamp, (unsigned)version->marks,
		   path) > 0;
}

static int
write_draft(const struct versions *list, int folder)
{
	AUTO_CLOSE int fd = openat(
	    folder, DRAFT, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	FILE *file = fd != -1 ? fdopen(fd, "w") : NULL;

	if (file == NULL)
		return -1;
	steal_fd(&fd);

	bool written =
	    fprintf(file, HEADER "%" PRIu32 " %" PRIu64 " %zu lines\n",
		list->save, list->last_copy, list->count) > 0;

	for (size_t i = 0; i < list->count && written; i++)
		written = print_line(file, &list->items[i]);
	written = written && fflush(file) == 0 && fsync(fileno(file)) == 0;

	const int error = errno;

	if (fclose(file) != 0)
		return -1;
	errno = error;
	return written ? 0 : -1;
}

int
versions_write(const struct versions *list, int folder)
{
	if (write_draft(list, folder) == 0 &&
	    renameat(folder, DRAFT, folder, LIST) == 0)
		return 0;

	const int error = errno;

	unlinkat(folder, DRAFT, 0);
	errno = error;
	return -1;
}

/* The list is sorted already, so the two are merged from their ends. */
void
versions_add(struct versions *list, struct version *more, size_t count)
{
	AUTO_FREE struct version *spare = more;
	size_t old = list->count;

	if (count == 0)
		return;
	qsort(more, count, sizeof(*more), by_path_and_age);
	list->count += count;
	if (old == 0) {
		spare = list->items;
		list->items = more;
		return;
	}
	list->items = xreallocarray(list->items, list->count, sizeof(*more));
	for (struct version *to = list->items + list->count; count > 0;)
		if (old > 0 &&
		    by_path_and_age(&list->items[old - 1], &more[count - 1]) >
			0)
			*--to = list->items[--old];
		else
			*--to = more[--count];
}

void
versions_free(struct versions *list)
{
	free(list->items);
	free(list->text);
	*list = (struct versions){ 0 };
}

size_t
versions_find(const struct versions *list, const char *path)
{
	size_t low = 0;

	for (size_t high = list->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (strcmp(list->items[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool
history_next(const struct versions *list, size_t *at, struct history *history)
{
	if (*at >= list->count)
		return false;
	*history = (struct history){ &list->items[*at], 1 };
	while (++*at < list->count &&
	    equal(list->items[*at].path, history->items->path))
		history->count++;
	return true;
}

struct history
history_of(const struct versions *list, const char *path)
{
	size_t at = versions_find(list, path);
	struct history history;

	if (history_next(list, &at, &history) &&
	    equal(history.items->path, path))
		return history;
	return (struct history){ 0 };
}

struct version *
version_at(struct history history, uint32_t save)
{
	for (size_t i = history.count; i > 0; i--) {
		struct version *version = &history.items[i - 1];

		if (version->from <= save)
			return version->until == 0 || save < version->until
			    ? version
			    : NULL;
	}
	return NULL;
}

bool
version_is_folder(const struct version *version)
{
	return version != NULL && S_ISDIR(version->mode);
}

bool
version_has(const struct version *version, unsigned marks)
{
	return version != NULL && (version->marks & marks) != 0;
}

bool
version_is_saved(const struct version *version)
{
	return !version_has(version, MARKS_UNSAVED);
}

/* Where one has no copy, only the file's status can tell. */
bool
same_content(const struct version *a, const struct version *b)
{
	if (a == NULL || b == NULL)
		return a == b;
	if ((a->mode & S_IFMT) != (b->mode & S_IFMT))
		return false;
	if (S_ISDIR(a->mode) || (version_is_saved(a) && version_is_saved(b)))
		return a->copy == b->copy;
	return a->inode == b->inode && a->size == b->size &&
	    a->mtime == b->mtime;
}

bool
same_version(const struct version *a, const struct version *b)
{
	return same_content(a, b) &&
	    (a == NULL || b == NULL || a->mode == b->mode);
}
