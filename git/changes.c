#include <fcntl.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "git/changes.h"
#include "git/config.h"
#include "git/folder.h"
#include "git/lock.h"
#include "git/scratch.h"

#define COPY "yours"

static bool
edit(const struct scratch *scratch, const char *how, const char *key,
    const char *value)
{
	return scratch_git(scratch,
	    WORDS("config", "--file", COPY, how, "--", key, value), NULL, NULL);
}

static bool
set_values(const struct scratch *scratch, const char *key, const json_t *values)
{
	/* git calls it a failure if the key is not there. */
	if (json_array_size(values) == 0)
		edit(scratch, "--unset-all", key, NULL);
	for (size_t i = 0; i < json_array_size(values); i++) {
		AUTO_FREE char *value =
		    json_bytes_value(json_array_get(values, i));

		if (value == NULL ||
		    !edit(scratch, i == 0 ? "--replace-all" : "--add", key,
			value))
			return false;
	}
	return true;
}

char *
git_changes_apply(const char *text, json_t *changes)
{
	AUTO_SCRATCH struct scratch scratch = scratch_make(NULL, false);
	const char *encoded;
	json_t *values;

	scratch_put(&scratch, COPY, text, strlen(text));
	json_object_foreach(changes, encoded, values) {
		AUTO_FREE char *key = decode_bytes(encoded);

		if (!set_values(&scratch, key, values))
			return NULL;
	}
	return scratch.failed
	    ? NULL
	    : read_beneath(scratch.fd, COPY, GIT_CONFIG_MAX, NULL);
}

bool
git_changes_write(const char *folder, const char *before, const char *text)
{
	AUTO_GIT_LOCK struct git_lock lock = NO_GIT_LOCK;
	const bool locked = git_lock_take(&lock, folder, "config");
	AUTO_FREE char *present = git_read(folder, "config");
	struct stat st;

	return locked && present != NULL && equal(present, before) &&
	    fstatat(lock.folder, "config", &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    git_lock_commit(&lock, text, strlen(text), st.st_mode, NULL);
}
