#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/lines.h"
#include "sync/ignore_block.h"
#include "sync/ignore_file.h"

/* Editors may share one file, but a link must not aim us at anything else. */
static char *
resolve(const char *project, const char *path)
{
	AUTO_FREE char *link = read_link(AT_FDCWD, path);

	if (link == NULL)
		return xstrdup(path);

	char *real = realpath(path, NULL);

	if (real == NULL)
		die_errno("cannot follow the link %s", path);
	if (!path_below(real, project))
		die("%s is a link to outside the project; replace it with a file",
		    path);
	if (!ends_with(real, "ignore") && !ends_with(real, "/.aiexclude"))
		die("%s is a link to %s, which is not an ignore file; replace it with a file",
		    path, real);
	return real;
}

static void
read_target(struct change *change)
{
	AUTO_CLOSE int fd = open_beneath(
	    AT_FDCWD, change->target, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	struct stat st;
	size_t length;

	if (fd == -1 && errno == ENOENT) {
		change->mode = 0666 & ~you()->umask;
		return;
	}
	if (fd == -1 || fstat(fd, &st) == -1)
		die_errno("cannot read %s", change->path);
	if (!S_ISREG(st.st_mode))
		die("%s is not a regular file", change->path);
	if ((change->before = read_fd(fd, LINES_MAX_FILE, &length)) == NULL)
		die_errno("cannot read %s", change->path);
	if (strlen(change->before) != length)
		die("%s: not UTF-8 text; save it as UTF-8", change->path);
	change->mode = st.st_mode & 0777;
}

struct change
ignore_file_plan(const char *project, const char *name,
    const struct policy *policy, bool exceptions)
{
	struct change change = { .path = path_join(project, name) };
	unsigned line;

	change.target = resolve(project, change.path);
	read_target(&change);
	change.after = ignore_block_update(
	    change.before ? change.before : "", policy, exceptions, &line);
	if (change.after == NULL)
		die("%s:%u: this marker has no partner; restore the other, or delete the block",
		    change.path, line);
	return change;
}
