#include "git/offer.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/say.h"
#include "base/table.h"
#include "git/index.h"

/* You should be able to read the whole list before you answer. */
#define OFFERED_MAX 20

struct offer {
	const char *project;
	struct table denied;
	struct strings paths, quoted;
};

static void
consider(const struct git_entry *entry, void *context)
{
	struct offer *offer = context;
	AUTO_FREE char *path = path_join(offer->project, entry->name);
	struct stat st;

	if (offer->paths.count == OFFERED_MAX ||
	    table_get(&offer->denied, path) == 0 || lstat(path, &st) == -1 ||
	    !git_entry_matches(entry, &st))
		return;
	strings_add(&offer->paths, path);
	strings_take(&offer->quoted, shell_quote(path));
}

static bool
is_accepted(const struct offer *offer)
{
	const bool one = offer->paths.count == 1;
	AUTO_FREE char *list = strings_join(&offer->quoted, " ");

	if (can_ask())
		return confirm(false,
		    "git tracks %s, and shows sessions what was committed. Open %s, so that tests and merges work?",
		    list, one ? "it" : "them");
	say("git tracks %s denied file%s, and shows sessions what was committed. "
	    "To open what holds no secret, so that tests and merges work, run: claude-safe-grant-access %s",
	    one ? "a" : "some", plural(offer->paths.count), list);
	return false;
}

void
git_offer(
    const char *project, const struct strings *denied, struct strings *accepted)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	AUTO_GIT_INDEX struct git_index index = { 0 };
	struct offer offer = { .project = project };

	if (denied->count == 0 || !git_folders_find(project, &folders) ||
	    !git_index_read(&index, &folders))
		return;
	for (size_t i = 0; i < denied->count; i++)
		table_set(&offer.denied, denied->items[i], 1);
	git_index_each(&index, consider, &offer);
	if (offer.paths.count > 0 && is_accepted(&offer))
		strings_add_all(accepted, strings_words(&offer.paths));
	table_free(&offer.denied);
	strings_free(&offer.paths);
	strings_free(&offer.quoted);
}
