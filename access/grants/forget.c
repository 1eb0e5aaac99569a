#include <errno.h>

#include "access/grants/forget.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/project_options.h"
#include "policy/project_state.h"

static void
tell(bool dry, const char *what, const char *subject)
{
	if (dry)
		print("would forget %s %s", what, subject);
	else
		say("forgot %s %s", what, subject);
}

/* They are named in full, so that you can keep them again. */
static void
forget_options(const char *project, bool dry)
{
	AUTO_FREE char *shown = project_options_forget(project, dry);
	AUTO_FREE char *subject = format("%s: %s", project, shown);

	if (*shown != '\0')
		tell(dry, "the options kept for", subject);
}

static bool
goes_with(const struct record *record, const char *project, const char *key)
{
	AUTO_FREE char *folder = decode_bytes(key);
	const struct grant *nearest = project_at(record, folder);

	return path_within(folder, project) != NULL &&
	    (nearest == NULL || !path_below(nearest->path, project));
}

/* Returns whether the state file had any. */
static bool
drop_answers(const struct record *record, const char *project, bool dry,
    const char *name, const char *member)
{
	AUTO_FREE char *path = path_join(you()->state, name);
	AUTO_CLOSE int lock = !dry && exists(path) ? state_lock(name) : -1;
	AUTO_FREE char *fault = NULL;
	json_auto_t *state = state_try_load(path, &fault);
	json_t *answers = json_object_get(state, member), *answer;
	const size_t before = json_object_size(answers);
	const char *key;
	void *next;

	if (fault != NULL)
		warning("%s", fault);
	json_object_foreach_safe(answers, next, key, answer)
		if (goes_with(record, project, key))
			json_object_del(answers, key);
	if (json_object_size(answers) == before)
		return false;
	if (!dry)
		state_save(name, state);
	return true;
}

/* A worktree's repository is granted by itself, under its own path. */
static void
forget_mirrors(const char *project, bool dry)
{
	AUTO_FREE char *folder = path_join(you()->state, MIRRORS);
	AUTO_FREE char *git = path_join(project, ".git");
	AUTO_FREE char *inner = format(MIRROR_PREFIX "*", hash_text(git));
	AUTO_FREE char *own = format(MIRROR_PREFIX "*", hash_text(project));
	AUTO_STRINGS struct strings names = { 0 };
	bool found = false;

	if (folder_names(folder, &names) == -1 && errno != ENOENT)
		warning_errno("%s", folder);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(folder, names.items[i]);

		if (!words_match(WORDS(inner, own), names.items[i]))
			continue;
		if (!dry && run(WORDS("rm", "-rf", path), NULL) != 0)
			warning("could not remove %s", path);
		else
			found = true;
	}
	if (found)
		tell(dry, "the mirrors of the remotes of", project);
}

void
forget_project(const struct record *record, const char *path, bool dry)
{
	forget_options(path, dry);
	if (drop_answers(record, path, dry, TRUST_STATE, TRUST_MEMBER))
		tell(
		    dry, "that sessions trust the settings and hooks of", path);
	if (drop_answers(
		record, path, dry, CONVERSATIONS_STATE, CONVERSATIONS_MEMBER))
		tell(dry, "your answers on copying the conversations of", path);
	forget_mirrors(path, dry);
}
