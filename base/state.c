#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"

int
state_folder(void)
{
	static int fd = -1;
	const char *path = you()->state;

	if (fd == -1 &&
	    (make_folders(path, 0700) == -1 ||
		(fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) == -1))
		die_errno("%s", path);
	return fd;
}

int
state_lock(const char *name)
{
	AUTO_FREE char *lock = format("%s.lock", name);
	const int fd =
	    openat(state_folder(), lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd == -1)
		die_errno("%s/%s", you()->state, lock);
	while (flock(fd, LOCK_EX) == -1)
		if (errno != EINTR)
			die_errno("%s/%s", you()->state, lock);
	return fd;
}

json_t *
state_load(const char *name)
{
	AUTO_FREE char *path = path_join(you()->state, name);

	return state_load_path(path);
}

int
state_try_save(const char *name, json_t *state)
{
	AUTO_FREE char *text = state_text(state);

	return replace_file(state_folder(), name, text, strlen(text), 0600);
}

void
state_save(const char *name, json_t *state)
{
	if (state_try_save(name, state) == -1)
		die_errno("cannot save %s/%s", you()->state, name);
}
