/*
 * guards/PROJECT/PATH/ holds a file for each content, the link "current" to one
 * of them, and the link "path". The names in capitals are hashes.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/accepted.h"

#define CURRENT "current"
#define PATH "path"
/*
 * This limits the contents for one path, which an editor may rewrite all day.
 */
#define CONTENTS_MAX 64

bool
content_same(const struct content *a, const struct content *b)
{
	return a->kind != CONTENT_NONE && a->kind == b->kind &&
	    a->length == b->length && memcmp(a->data, b->data, a->length) == 0;
}

mode_t
audience_of(mode_t mode)
{
	return (mode & S_IRWXG ? S_IRWXG : 0) | (mode & S_IRWXO ? S_IRWXO : 0);
}

const char *
content_text(const struct content *content)
{
	return content->kind != CONTENT_NONE && content->kind != CONTENT_LINK &&
		strlen(content->data) == content->length
	    ? content->data
	    : NULL;
}

void
content_free(struct content *content)
{
	free_pointer(&content->data);
	*content = (struct content){ 0 };
}

char *
accepted_folder(const char *project)
{
	return format(
	    "%s/guards/%016" PRIx64, you()->state, hash_text(project));
}

static char *
folder_for(const char *project, const char *path)
{
	AUTO_FREE char *top = accepted_folder(project);

	return format("%s/%016" PRIx64, top, hash_text(path));
}

static char *
name_for(const struct content *content)
{
	return format("%016" PRIx64 ".%c",
	    hash_bytes(content->data, content->length), content->kind);
}

/* A content that a crash has cut short no longer fits the hash in its name. */
static struct content
load(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);
	struct content content = {
		.kind = (enum content_kind)name[strlen(name) - 1]
	};
	struct stat st;

	if (stat(path, &st) == 0) {
		content.data = read_file(path, CONTENT_MAX, &content.length);
		content.audience = audience_of(st.st_mode);
	}

	AUTO_FREE char *found =
	    content.data != NULL ? name_for(&content) : NULL;

	if (found == NULL || !equal(found, name))
		content_free(&content);
	return content;
}

struct content
accepted_current(const char *project, const char *path)
{
	AUTO_FREE char *folder = folder_for(project, path);
	AUTO_FREE char *link = path_join(folder, CURRENT);
	AUTO_FREE char *name = read_link(AT_FDCWD, link);

	return name != NULL ? load(folder, name) : (struct content){ 0 };
}

static bool
has_at(const char *project, const char *rest, const struct content *content)
{
	AUTO_FREE char *path = path_join(project, rest);
	AUTO_FREE char *folder = folder_for(project, path);
	AUTO_FREE char *name = name_for(content);
	AUTO_CONTENT struct content stored = load(folder, name);

	return content_same(&stored, content);
}

bool
accepted_has(
    const char *project, const char *path, const struct content *content)
{
	const char *rest = path_within(path, project);

	while (rest != NULL && content->kind != CONTENT_NONE) {
		if (has_at(project, rest, content))
			return true;
		if ((rest = strchr(rest, '/')) != NULL)
			rest++;
	}
	return false;
}

static int
open_folder(const char *project, const char *path)
{
	AUTO_FREE char *name = folder_for(project, path);

	if (make_folders(name, 0700) == -1)
		return -1;

	AUTO_CLOSE int fd = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	/* A path that is too long for a link is only left out of lists. */
	if (fd != -1 && symlinkat(path, fd, PATH) == -1 && errno != EEXIST &&
	    errno != ENAMETOOLONG)
		return -1;
	return steal_fd(&fd);
}

/* The file's mode only records the audience; the folders above are private. */
static int
store(int folder, const char *name, const struct content *content)
{
	AUTO_CLOSE int fd = openat(
	    folder, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (fd == -1 || write_all(fd, content->data, content->length) == -1)
		return -1;
	return fchmod(fd, 0600 | (content->audience & 0044));
}

static void
drop_oldest(int folder)
{
	AUTO_STRINGS struct strings names = { 0 };
	struct timespec oldest = time_now();
	const char *chosen = NULL;
	struct stat st;

	if (list_folder(folder, &names) == -1 || names.count < CONTENTS_MAX + 2)
		return;
	for (size_t i = 0; i < names.count; i++)
		if (strchr(names.items[i], '.') != NULL &&
		    fstatat(folder, names.items[i], &st, 0) == 0 &&
		    is_later(oldest, st.st_mtim)) {
			oldest = st.st_mtim;
			chosen = names.items[i];
		}
	if (chosen != NULL)
		unlinkat(folder, chosen, 0);
}

int
accepted_add(
    const char *project, const char *path, const struct content *content)
{
	static const char draft[] = CURRENT "~";
	AUTO_CONTENT struct content current = accepted_current(project, path);

	if (content->kind == CONTENT_NONE ||
	    (content_same(&current, content) &&
		current.audience == content->audience))
		return 0;

	AUTO_CLOSE int folder = open_folder(project, path);
	AUTO_FREE char *name = name_for(content);

	if (folder == -1)
		return -1;
	drop_oldest(folder);
	if (store(folder, name, content) == -1 ||
	    (unlinkat(folder, draft, 0) == -1 && errno != ENOENT) ||
	    symlinkat(name, folder, draft) == -1)
		return -1;
	return renameat(folder, draft, folder, CURRENT);
}

void
accepted_clear_current(const char *project, const char *path)
{
	AUTO_FREE char *folder = folder_for(project, path);
	AUTO_FREE char *link = path_join(folder, CURRENT);

	if (unlink(link) == -1 && errno != ENOENT)
		warning_errno("%s", link);
}

void
accepted_paths(const char *project, struct strings *paths)
{
	AUTO_FREE char *top = accepted_folder(project);
	AUTO_STRINGS struct strings names = { 0 };

	if (folder_names(top, &names) == -1 && errno != ENOENT)
		die_errno("%s", top);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *current =
		    format("%s/%s/" CURRENT, top, names.items[i]);
		AUTO_FREE char *link =
		    format("%s/%s/" PATH, top, names.items[i]);
		char *path = exists(current) ? read_link(AT_FDCWD, link) : NULL;

		if (path != NULL)
			strings_take(paths, path);
	}
}
