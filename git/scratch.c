#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/scratch.h"

#define SECONDS_MAX "20"

static void
fail(struct scratch *scratch, const char *name)
{
	if (!scratch->failed)
		warning_errno("%s/%s", scratch->path, name);
	scratch->failed = true;
}

void
scratch_put(
    struct scratch *scratch, const char *name, const void *data, size_t length)
{
	AUTO_CLOSE int fd = openat(scratch->fd, name,
	    O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd == -1 || write_all(fd, data, length) == -1)
		fail(scratch, name);
}

static void
put_config(struct scratch *scratch, const char *common, bool with_refs)
{
	const char *const *keys = WORDS("extensions.objectformat",
	    with_refs ? "extensions.refstorage" : NULL);
	AUTO_STRINGS struct strings pairs = { 0 };

	strings_add_all(&pairs, WORDS("core.repositoryformatversion", "1"));
	for (size_t i = 0; keys[i] != NULL && common != NULL; i++) {
		AUTO_FREE char *value = git_setting(common, "config", keys[i]);

		if (value != NULL)
			strings_add_all(&pairs, WORDS(keys[i], value));
	}

	AUTO_FREE char *text = git_config_text(&pairs);

	scratch_put(scratch, "config", text, strlen(text));
}

struct scratch
scratch_make(const char *common, bool with_refs)
{
	static const char head[] = "ref: refs/heads/main\n";
	struct scratch scratch = {
		.path = xstrdup("/tmp/claude-safe-git.XXXXXX"), .fd = -1
	};

	if (mkdtemp(scratch.path) == NULL ||
	    (scratch.fd = open(scratch.path, O_RDONLY | O_CLOEXEC)) == -1 ||
	    mkdirat(scratch.fd, "objects", 0700) == -1 ||
	    mkdirat(scratch.fd, "refs", 0700) == -1)
		fail(&scratch, "");
	scratch_put(&scratch, "HEAD", head, strlen(head));
	put_config(&scratch, common, with_refs);
	return scratch;
}

static void
remove_name(const struct scratch *scratch, const char *name)
{
	if (unlinkat(scratch->fd, name, 0) == -1)
		unlinkat(scratch->fd, name, AT_REMOVEDIR);
}

void
scratch_remove(struct scratch *scratch)
{
	AUTO_STRINGS struct strings names = { 0 };

	list_folder(scratch->fd, &names);
	for (size_t i = 0; i < names.count; i++)
		remove_name(scratch, names.items[i]);
	if (rmdir(scratch->path) == -1 && scratch->fd != -1)
		warning_errno("%s", scratch->path);
	close_fd(&scratch->fd);
	free_pointer(&scratch->path);
}

void
scratch_borrow(struct scratch *scratch, const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	remove_name(scratch, name);
	if (symlinkat(path, scratch->fd, name) == -1)
		fail(scratch, name);
}

bool
scratch_git(const struct scratch *scratch, const char *const *arguments,
    const char *input, struct strings *output)
{
	AUTO_CLOSE int in = input != NULL
	    ? openat(scratch->fd, input, O_RDONLY | O_CLOEXEC)
	    : -1;
	static const char path[] = "PATH=" SYSTEM_PATH;
	const struct run_options apart = {
		.environment = WORDS("GIT_DIR=.", "GIT_WORK_TREE=.",
		    "GIT_CONFIG_NOSYSTEM=1", path),
		.folder = scratch->path,
		.input = in,
		.no_input = in == -1,
		.quiet = true,
		.detached = true,
	};
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_FREE char *limiter = system_program("timeout");
	AUTO_FREE char *text = NULL;
	size_t length = 0;

	if (scratch->failed)
		return false;
	/* A FIFO among the borrowed files would hold git up for ever. */
	if (limiter != NULL)
		strings_add_all(&argv, WORDS(limiter, SECONDS_MAX));
	strings_add(&argv, "git");
	strings_add_all(&argv, arguments);

	const int status =
	    capture(strings_words(&argv), &apart, &text, &length);

	for (size_t at = 0; output != NULL && at < length;
	     at += strlen(text + at) + 1)
		strings_add(output, text + at);
	return status == 0;
}
