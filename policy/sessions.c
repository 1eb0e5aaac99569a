#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/sessions.h"

#define SESSIONS "sessions"

static char *own_name;

int
session_enter(const char *project, const struct strings *trees)
{
	AUTO_CLOSE int lock = state_lock(SESSIONS);
	AUTO_CLOSE int folder = make_beneath(state_folder(), SESSIONS, 0700);
	json_auto_t *state = json_object();

	own_name = random_name();
	json_put(state, "pid", json_integer(getpid()));
	json_put(state, "project", json_bytes(project != NULL ? project : ""));
	for (size_t i = 0; i < trees->count; i++)
		json_push(
		    json_array_at(state, "trees"), json_bytes(trees->items[i]));

	AUTO_FREE char *text = state_text(state);
	const int fd = folder == -1
	    ? -1
	    : openat(folder, own_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		  0600);

	if (fd == -1 || flock(fd, LOCK_EX) == -1 ||
	    write_all(fd, text, strlen(text)) == -1)
		die_errno("cannot record the session in %s", you()->state);
	return fd;
}

void
session_leave(int *held)
{
	AUTO_CLOSE int lock = state_lock(SESSIONS);
	AUTO_FREE char *path = path_join(SESSIONS, own_name);

	if (unlinkat(state_folder(), path, 0) == -1 && errno != ENOENT)
		warning_errno("%s/%s", you()->state, path);
	close_fd(held);
}

static bool
is_near(const json_t *trees, const char *path)
{
	for (size_t i = 0; i < json_array_size(trees); i++) {
		AUTO_FREE char *tree =
		    json_bytes_value(json_array_get(trees, i));

		if (tree != NULL && paths_overlap(path, tree))
			return true;
	}
	return false;
}

const char *
session_name(void)
{
	return own_name;
}

bool
session_is_live(const char *name)
{
	AUTO_FREE char *path = path_join(SESSIONS, name);
	AUTO_CLOSE int fd = open_beneath(state_folder(), path, O_RDONLY);

	if (fd == -1 && errno != ENOENT)
		die_errno("%s/%s", you()->state, path);
	return fd != -1 && flock(fd, LOCK_SH | LOCK_NB) == -1;
}

static void
describe(const char *file, const char *path, struct strings *descriptions)
{
	AUTO_CLOSE int fd = open(file, O_RDONLY | O_CLOEXEC);

	if (fd == -1)
		die_errno("%s", file);
	if (flock(fd, LOCK_SH | LOCK_NB) == 0) {
		unlink(file);
		return;
	}

	json_auto_t *state = state_load_path(file);
	AUTO_FREE char *project =
	    json_bytes_value(json_object_get(state, "project"));
	const bool placed = project != NULL && *project != '\0';

	if (path == NULL || is_near(json_object_get(state, "trees"), path))
		strings_addf(descriptions, "pid %" JSON_INTEGER_FORMAT " in %s",
		    json_integer_value(json_object_get(state, "pid")),
		    placed ? project : "no project");
}

void
sessions_live(const char *path, struct strings *descriptions)
{
	AUTO_FREE char *folder = path_join(you()->state, SESSIONS);
	AUTO_CLOSE int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };

	if (fd == -1 && errno == ENOENT)
		return;

	AUTO_CLOSE int lock = state_lock(SESSIONS);

	if (fd == -1 || list_folder(fd, &names) == -1)
		die_errno("%s", folder);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *file = path_join(folder, names.items[i]);

		if (own_name == NULL || !equal(names.items[i], own_name))
			describe(file, path, descriptions);
	}
}

bool
sessions_any(const char *path)
{
	AUTO_STRINGS struct strings descriptions = { 0 };

	sessions_live(path, &descriptions);
	return descriptions.count > 0;
}
