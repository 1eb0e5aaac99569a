#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/log.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"

#define LOG_MAX ((off_t)512 << 10)
#define FIELD_MAX 4096

static void
put_text(json_t *record, const char *key, const char *text)
{
	AUTO_FREE char *part = xstrndup(text, FIELD_MAX);

	json_put(record, key, json_display(part));
}

/*
 * Opens and locks the log, and rotates it if it is full. Another session may
 * rotate it while we wait for the lock; then we start again.
 */
static int
open_log(int folder, off_t *size)
{
	for (;;) {
		AUTO_CLOSE int fd = openat(folder, LOG_FILE,
		    O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
		    0600);
		struct stat opened, named;

		if (fd == -1 || flock(fd, LOCK_EX) == -1 ||
		    fstat(fd, &opened) == -1)
			return -1;
		if (fstatat(folder, LOG_FILE, &named, 0) == -1 ||
		    !same_file(&opened, &named))
			continue;
		*size = opened.st_size;
		if (*size < LOG_MAX)
			return steal_fd(&fd);
		if (renameat(folder, LOG_FILE, folder, LOG_FILE_BEFORE) == -1)
			return -1;
	}
}

static bool
append(const char *line)
{
	off_t size = 0;
	AUTO_CLOSE int fd = open_log(state_folder(), &size);

	if (fd == -1)
		return false;
	if (write_all(fd, line, strlen(line)) == 0)
		return true;

	const int error = errno;

	/* Half a line would spoil the next one. */
	if (ftruncate(fd, size) == 0)
		errno = error;
	return false;
}

json_t *
log_entry(time_t when, const char *kind, const char *project,
    const char *subject, const char *advice)
{
	json_t *record = json_object();
	AUTO_FREE char *stamp = time_text(when);

	json_put(record, "version", json_integer(1));
	put_text(record, "time", stamp);
	put_text(record, "kind", kind);
	put_text(record, "project", project);
	put_text(record, "subject", subject);
	put_text(record, "advice", advice);
	return record;
}

void
log_record(const char *kind, const char *project, const char *subject,
    const char *advice)
{
	static bool warned;
	json_auto_t *record =
	    log_entry(time(NULL), kind, project, subject, advice);
	AUTO_FREE char *text = json_text(record, JSON_ENSURE_ASCII);
	AUTO_FREE char *line = format("%s\n", text);

	if (!append(line) && !warned) {
		warning_errno("cannot write %s/" LOG_FILE, you()->state);
		warned = true;
	}
}
