#include <fcntl.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/state.h"
#include "git/folder.h"
#include "git/repositories.h"
#include "git/skip.h"

/*
 * In this file, "projects" maps each project to its repository, and "made"
 * lists the repositories that were granted only for a project's sake.
 */
#define RECORD "repositories.json"

char *
git_outside(const char *project)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };

	return git_folders_find(project, &folders) &&
		path_within(folders.own, project) == NULL &&
		git_points_back(&folders, project)
	    ? xstrdup(folders.common)
	    : NULL;
}

void
git_note_grant(const char *project, const char *repository, bool made)
{
	AUTO_CLOSE int lock = state_lock(RECORD);
	json_auto_t *state = state_load(RECORD);
	AUTO_FREE char *key = encode_bytes(project);
	AUTO_FREE char *value = encode_bytes(repository);

	json_put(json_object_at(state, "projects"), key, json_string(value));
	if (made)
		json_put(json_object_at(state, "made"), value, json_true());
	state_save(RECORD, state);
}

static const char *
repository_of(json_t *state, const char *project)
{
	AUTO_FREE char *key = encode_bytes(project);

	return json_string_value(
	    json_object_get(json_object_at(state, "projects"), key));
}

bool
git_is_granted(const char *project, const char *repository)
{
	json_auto_t *state = state_load(RECORD);
	AUTO_RECORD struct record record = NO_RECORD;
	AUTO_FREE char *wanted = encode_bytes(repository);
	const char *recorded = repository_of(state, project);

	return recorded != NULL && equal(recorded, wanted) &&
	    record_load(&record) && project_at(&record, repository) != NULL;
}

char *
git_granted_for(const char *project)
{
	json_auto_t *state = state_load(RECORD);
	json_t *projects = json_object_at(state, "projects"), *other;
	const char *repository = repository_of(state, project), *key;
	AUTO_RECORD struct record record = NO_RECORD;
	size_t users = 0;

	if (repository == NULL ||
	    json_object_get(json_object_at(state, "made"), repository) == NULL)
		return NULL;
	json_object_foreach(projects, key, other)
		users += json_is_string(other) &&
		    equal(json_string_value(other), repository);

	AUTO_FREE char *path = decode_bytes(repository);

	return users == 1 && record_load(&record) &&
		record_grant(&record, path) != NULL
	    ? xstrdup(path)
	    : NULL;
}

/* Removes a session's copy of the config, which only a crash leaves behind. */
static void
remove_copy(const char *path)
{
	AUTO_FREE char *inside = path_join(path, ".git");
	AUTO_CLOSE int git = open_beneath(AT_FDCWD, inside, O_HANDLE);
	AUTO_CLOSE int bare = open_beneath(AT_FDCWD, path, O_HANDLE);

	if (git != -1)
		unlinkat(git, GIT_SESSION_CONFIG, 0);
	else if (bare != -1 && faccessat(bare, "HEAD", F_OK, 0) == 0)
		unlinkat(bare, GIT_SESSION_CONFIG, 0);
}

void
git_forget(const char *path)
{
	git_skip_undo(path);
	remove_copy(path);

	AUTO_CLOSE int lock = state_lock(RECORD);
	json_auto_t *state = state_load(RECORD);
	AUTO_FREE char *key = encode_bytes(path);
	const bool project =
	    json_object_del(json_object_at(state, "projects"), key) == 0;

	if (json_object_del(json_object_at(state, "made"), key) == 0 || project)
		state_save(RECORD, state);
}
