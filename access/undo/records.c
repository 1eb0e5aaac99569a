#include "access/undo/records.h"
#include "access/record/record.h"
#include "base/file.h"
#include "policy/held.h"

/* These wait for the review outside the tree, so no save has them. */
static bool
is_proposal_of(const struct undo *undo, const struct held *held)
{
	const struct event *event = undo->event;

	return (held->kind == HELD_LINK || held->kind == HELD_CONFIG) &&
	    is_later(held->listed, event->began) &&
	    !is_later(held->listed, event->ended) &&
	    is_chosen(undo->paths, backup_name(undo->backup, held->path));
}

static struct held_list
list_for(const struct undo *undo)
{
	return held_list(WORDS(undo->backup->project, undo->event->repository));
}

void
describe_proposals(const struct undo *undo, struct strings *lines)
{
	AUTO_HELD_LIST struct held_list list = list_for(undo);

	for (size_t i = 0; i < list.count; i++)
		if (is_proposal_of(undo, &list.items[i]))
			strings_addf(lines,
			    "reject  %s (it waits for the review)",
			    backup_name(undo->backup, list.items[i].path));
}

void
drop_proposals(const struct undo *undo)
{
	AUTO_HELD_LIST struct held_list list = list_for(undo);

	for (size_t i = 0; i < list.count; i++)
		if (is_proposal_of(undo, &list.items[i]))
			held_drop(list.items[i].path,
			    list.items[i].kind == HELD_CONFIG);
}

static bool
was_open(const struct version *version)
{
	return version != NULL &&
	    !version_has(version, MARK_DENIED | MARK_SECRET);
}

/* A folder counts only if it is that very one, or has been made afresh. */
static bool
is_back(const struct undo *undo, struct history history,
    const struct version *before)
{
	const struct version *now =
	    version_at(history, undo->backup->list.save);

	return same_content(undo_outcome(history, undo), before) &&
	    (!version_is_folder(now) || !version_is_folder(before) ||
		now->inode == before->inode);
}

static bool
still_holds(const struct denial *denial, const void *context)
{
	const struct undo *undo = context;
	const struct range range = undo->event->range;
	const char *name = backup_name(undo->backup, denial->path);
	const struct history history = history_of(&undo->backup->list, name);
	const struct version *before = version_at(history, range.before);

	if (denial->named || history.count == 0 ||
	    !is_chosen(undo->paths, name))
		return true;
	if (before == NULL)
		return undo_outcome(history, undo) != NULL;
	if (version_is_folder(before) && version_has(before, MARK_SECRET))
		return undo_repair_at(undo, name) == NULL;
	return !was_open(before) ||
	    was_open(version_at(history, range.after)) ||
	    !is_back(undo, history, before);
}

bool
forget_denials(const struct undo *undo)
{
	AUTO_RECORD struct record record = NO_RECORD;

	record_edit(&record);
	denials_keep(&record.denials, still_holds, undo);
	return record_commit(&record);
}
