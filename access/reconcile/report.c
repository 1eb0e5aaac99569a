#include <fcntl.h>

#include "access/ownership/ownership.h"
#include "access/reconcile/report.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "policy/held.h"

#define SAID "said.json"
#define NAMES_SHOWN 4

bool
is_news(const char *subject)
{
	AUTO_CLOSE int lock = state_lock(SAID);
	json_auto_t *state = state_load(SAID);
	json_t *said = json_object_at(state, "said");
	AUTO_FREE char *key = encode_bytes(subject);

	if (json_object_get(said, key) != NULL)
		return false;
	json_put(said, key, json_true());
	state_try_save(SAID, state);
	return true;
}

static char *
examples(const struct pass *pass, enum tally tally)
{
	const struct strings *list = &pass->examples[tally];
	AUTO_FREE char *text = strings_join(list, ", ");

	return format(
	    "%s%s", text, pass->tallies[tally] > list->count ? ", ..." : "");
}

void
report_skipped(const struct pass *pass)
{
	static const char *const why[TALLIES] = {
		[HARD_LINKED] = "with a hard link outside",
		[SPECIAL] = "of a special kind",
		[FOREIGN] = "of another user's",
		[UNSUITED] = "that cannot take an ACL",
	};

	for (unsigned i = 0; i < TALLIES; i++) {
		const size_t count = pass->tallies[i];
		AUTO_FREE char *list = examples(pass, i);

		if (why[i] != NULL && count > 0)
			say("skipped %zu file%s %s: %s", count, plural(count),
			    why[i], list);
	}
}

size_t
report_held(const char *const *paths)
{
	AUTO_HELD_LIST struct held_list list = held_list(paths);
	AUTO_STRINGS struct strings names = { 0 };
	const char *effect = "";

	for (size_t i = 0; i < list.count; i++) {
		const struct held *held = &list.items[i];
		const char *rest = path_within(held->path, paths[0]);

		if (held->kind == HELD_FILE)
			effect =
			    "your git cannot add, stash or switch past a held file, "
			    "and skips a held hook, until you ";
		else if (held->kind == HELD_LINK && *effect == '\0')
			effect =
			    "your git takes a held link for deleted, until you ";
		strings_add(&names, rest != NULL ? rest : held->path);
	}

	AUTO_FREE char *text = strings_sample(&names, NAMES_SHOWN);

	if (list.count > 0)
		say("%zu held: %s; %srun claude-safe-review", list.count, text,
		    effect);
	return list.count;
}

static void
name_stranded(const char *path)
{
	AUTO_CLOSE int folder = open_beneath(AT_FDCWD, path, O_HANDLE);
	AUTO_STRINGS struct strings names = { 0 };

	if (list_folder(folder, &names) == -1 || !is_news(path))
		return;
	strings_sort(&names);

	AUTO_FREE char *list = strings_sample(&names, NAMES_SHOWN);

	warning(
	    "claude-safe 0.2.0 left %zu file%s in %s (%s); move them back to the folder "
	    "beside it that lacks them, and remove it",
	    names.count, plural(names.count), path, list);
}

void
report_stranded(const struct pass *pass)
{
	for (size_t i = 0; i < pass->stranded.count; i++)
		name_stranded(pass->stranded.items[i]);
}

void
report_sockets(const struct pass *pass)
{
	const size_t count = pass->sockets.count;

	if (count == 0)
		return;

	AUTO_FREE char *list = strings_sample(&pass->sockets, NAMES_SHOWN);
	AUTO_FREE char *quoted = shell_quote(pass->sockets.items[0]);

	say("the session cannot connect to your socket%s %s; to let it, start with --allow %s",
	    plural(count), list, quoted);
}

bool
report_hand_back(const struct pass *pass)
{
	const char *obstacle =
	    pass->tallies[RUNNERS] > 0 ? ownership_obstacle() : NULL;

	report_stranded(pass);
	if (obstacle == NULL)
		return report_runners(pass);
	if (is_news(obstacle))
		say("what sessions make stays %s's, and you can edit it, because %s; "
		    "claude-safe-install mends that where it can",
		    runner()->name, obstacle);
	return true;
}

bool
report_runners(const struct pass *pass)
{
	const size_t count = pass->tallies[RUNNERS];
	AUTO_FREE char *list = examples(pass, RUNNERS);

	if (count > 0)
		say("%zu file%s of %s's could not be made yours: %s", count,
		    plural(count), runner()->name, list);
	return count == 0;
}

bool
report_failures(const struct pass *pass)
{
	const size_t count = pass->tallies[FAILED];
	AUTO_FREE char *list = examples(pass, FAILED);

	if (count > 0)
		warning("could not set the ACL of %zu file%s: %s", count,
		    plural(count), list);
	if (pass->guards->failure != NULL)
		warning("%s", pass->guards->failure);
	return count == 0 && pass->guards->failure == NULL;
}
