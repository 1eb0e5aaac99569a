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
#include "channel/socket.h"
#include "policy/sessions.h"

#define SESSIONS "sessions"
#define DOORS "doors"

static char *own_name;
static pid_t own_pid;

static int
describe_self(int fd, const char *project, const struct strings *trees)
{
	json_auto_t *state = json_object();

	json_put(state, "pid", json_integer(own_pid));
	json_put(state, "project", json_bytes(project != NULL ? project : ""));
	for (size_t i = 0; i < trees->count; i++)
		json_push(
		    json_array_at(state, "trees"), json_bytes(trees->items[i]));

	AUTO_FREE char *text = state_text(state);

	if (lseek(fd, 0, SEEK_SET) == -1 ||
	    write_all(fd, text, strlen(text)) == -1)
		return -1;
	return ftruncate(fd, (off_t)strlen(text));
}

int
session_enter(const char *project, const struct strings *trees)
{
	AUTO_CLOSE int lock = state_lock(SESSIONS);
	AUTO_CLOSE int folder = make_beneath(state_folder(), SESSIONS, 0700);

	own_name = random_name();
	own_pid = getpid();

	const int fd = folder == -1
	    ? -1
	    : openat(folder, own_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		  0600);

	if (fd == -1 || flock(fd, LOCK_EX) == -1 ||
	    describe_self(fd, project, trees) == -1)
		die_errno("cannot record the session in %s", you()->state);
	return fd;
}

int
session_update(int fd, const char *project, const struct strings *trees)
{
	AUTO_CLOSE int lock = state_lock(SESSIONS);

	return describe_self(fd, project, trees);
}

/* A socket's path has to be short, so it is used from within its folder. */
static int
in_doors(int (*use)(const char *), const char *name)
{
	AUTO_CLOSE int back = open(".", O_THROUGH | O_CLOEXEC);
	AUTO_CLOSE int folder = make_beneath(state_folder(), DOORS, 0700);
	AUTO_CLOSE int fd =
	    back != -1 && folder != -1 && fchdir(folder) == 0 ? use(name) : -1;
	const int error = errno;

	if (back != -1 && fchdir(back) == -1)
		return -1;
	errno = error;
	return steal_fd(&fd);
}

int
session_listen(void)
{
	return in_doors(socket_listen, own_name);
}

int
session_connect(const char *name)
{
	return in_doors(socket_connect, name);
}

static void
forget(const char *name)
{
	for (const char *const *in = WORDS(DOORS, SESSIONS); *in != NULL;
	     in++) {
		AUTO_FREE char *path = path_join(*in, name);

		if (unlinkat(state_folder(), path, 0) == -1 && errno != ENOENT)
			warning_errno("%s/%s", you()->state, path);
	}
}

void
session_leave(int *held)
{
	AUTO_CLOSE int lock = state_lock(SESSIONS);

	forget(own_name);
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

/* An object with the state of each live session but ours, under its name. */
static json_t *
load_live(void)
{
	AUTO_FREE char *folder = path_join(you()->state, SESSIONS);
	AUTO_CLOSE int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };
	json_t *live = json_object();

	if (fd == -1 && errno == ENOENT)
		return live;

	AUTO_CLOSE int lock = state_lock(SESSIONS);

	if (fd == -1 || list_folder(fd, &names) == -1)
		die_errno("%s", folder);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *file = path_join(folder, name);

		if (own_name != NULL && equal(name, own_name))
			continue;
		if (session_is_live(name))
			json_put(live, name, state_load_path(file));
		else
			forget(name);
	}
	return live;
}

void
sessions_live(const char *path, struct strings *descriptions)
{
	json_auto_t *live = load_live();
	const char *name;
	json_t *state;

	json_object_foreach(live, name, state) {
		AUTO_FREE char *project =
		    json_bytes_value(json_object_get(state, "project"));
		const bool placed = project != NULL && *project != '\0';

		if (path == NULL ||
		    is_near(json_object_get(state, "trees"), path))
			strings_addf(descriptions,
			    "pid %" JSON_INTEGER_FORMAT " in %s",
			    json_integer_value(json_object_get(state, "pid")),
			    placed ? project : "no project");
	}
}

void
sessions_trees(struct strings *trees)
{
	json_auto_t *live = load_live();
	const char *name;
	json_t *state, *tree;
	size_t i;

	json_object_foreach(live, name, state)
		json_array_foreach(json_object_get(state, "trees"), i, tree) {
			char *path = json_bytes_value(tree);

			if (path != NULL)
				strings_take(trees, path);
		}
}

void
sessions_of(const char *project, struct strings *names)
{
	json_auto_t *live = load_live();
	json_auto_t *wanted = json_bytes(project);
	const char *name;
	json_t *state;

	json_object_foreach(live, name, state)
		if (json_equal(json_object_get(state, "project"), wanted))
			strings_add(names, name);
}

bool
sessions_any(const char *path)
{
	AUTO_STRINGS struct strings descriptions = { 0 };

	sessions_live(path, &descriptions);
	return descriptions.count > 0;
}
