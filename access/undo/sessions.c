#include <sys/file.h>

#include <errno.h>
#include <string.h>

#include "access/undo/events.h"
#include "access/undo/sessions.h"
#include "base/file.h"
#include "base/say.h"
#include "policy/sessions.h"

#define NAMES_SHOWN 3

static void
name_unsaved(const struct versions *list, enum mark mark, const char *why)
{
	AUTO_STRINGS struct strings names = { 0 };

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].until == 0 &&
		    (list->items[i].marks & mark) != 0)
			strings_add(&names, list->items[i].path);

	AUTO_FREE char *sample = strings_sample(&names, NAMES_SHOWN);

	if (names.count > 0)
		say("undo does not cover %zu file%s %s: %s", names.count,
		    plural(names.count), why, sample);
}

static bool
save(struct saved_session *session, struct backup *backup,
    const struct witness *witness)
{
	struct save how = session->save;

	how.alone = !sessions_any(backup->project);
	how.witness = witness;
	return backup_load(backup) && save_project(backup, &how) &&
	    backup_commit(backup);
}

static struct event *
begin_event(const struct saved_session *session, struct backup *backup)
{
	struct event *event = timeline_add(&backup->timeline);

	event->range.before = backup->list.save;
	event->file_max = session->save.file_max;
	if (session->save.repository != NULL)
		event->repository = xstrdup(session->save.repository);
	return event;
}

bool
session_save_before(struct saved_session *session, const struct table *made)
{
	AUTO_BACKUP struct backup backup = NO_BACKUP;

	if (!backup_open(&backup, session->project))
		return false;

	struct event *event = timeline_unfinished(&backup.timeline);
	const bool joins = event != NULL && event_is_running(backup.fd, event);
	const struct witness witness = { joins ? event->began : time_now(),
		time_now(), made };

	if (!save(session, &backup, joins ? &witness : NULL))
		return false;
	if (event != NULL && !joins) {
		event->broken = true;
		if (!event_end(&backup, event))
			return false;
	}
	if (!joins)
		event = begin_event(session, &backup);
	event->launches++;
	if (event_write(backup.fd, event) == -1 ||
	    (session->lock = event_attend(backup.fd, event)) == -1)
		return say_error("%s: %s", backup.path, strerror(errno));
	session->number = event->number;
	session->before = backup.list.save;
	name_unsaved(&backup.list, MARK_TOO_LARGE, "beyond --undo-max-file");
	name_unsaved(&backup.list, MARK_NO_ROOM, "beyond --undo-max-total");
	name_unsaved(&backup.list, MARK_UNREADABLE, "that you cannot read");
	return true;
}

/* The launcher has the descriptor too, so closing it would not unlock it. */
static struct event *
leave(struct saved_session *session, const struct backup *backup)
{
	if (flock(session->lock, LOCK_UN) == -1)
		warning_errno("%s", backup->path);
	close_fd(&session->lock);
	return timeline_find(&backup->timeline, session->number);
}

static char *
finish_event(const struct saved_session *session, struct backup *backup,
    struct event *event)
{
	const struct range own = { session->before, backup->list.save };
	const bool overlapped = event->launches > 1;
	char *summary = overlapped ? changes_summary(backup, event, own) : NULL;

	if (event_is_running(backup->fd, event) || !event_end(backup, event))
		return summary;
	event = timeline_find(&backup->timeline, session->number);
	if (event != NULL && event->summary != NULL && !overlapped)
		summary = xstrdup(event->summary);
	backup_prune(backup, session->events_max, session->save.total_max);
	if (backup_commit(backup))
		backups_expire();
	return summary;
}

char *
session_save_after(struct saved_session *session, struct backup *backup,
    const struct table *made, struct timespec ended)
{
	struct event *event = leave(session, backup);

	if (event == NULL || event->range.after != 0)
		return NULL;
	event->you_sign = session->you_sign;
	if (made == NULL && event->launches == 1) {
		timeline_drop(&backup->timeline, backup->fd, event);
		return NULL;
	}
	if (save(session, backup,
		made != NULL && !session->unwitnessed
		    ? &(struct witness){ event->began, ended, made }
		    : NULL))
		return finish_event(session, backup, event);
	warning(
	    "what the session changed is not known; the save from its launch is whole, and claude-safe-undo can still go back to it");
	return NULL;
}
