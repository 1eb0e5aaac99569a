#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/undo/timeline.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/say.h"

#define EVENTS "sessions"
#define BILLION 1000000000

static char *
file_of(const struct event *event)
{
	return format(EVENTS "/%" PRIu32 ".json", event->number);
}

static json_int_t
number_at(const json_t *state, const char *key)
{
	return json_integer_value(json_object_get(state, key));
}

static struct timespec
time_at(const json_t *state, const char *key)
{
	const json_int_t time = number_at(state, key);

	return (struct timespec){ (time_t)(time / BILLION),
		(long)(time % BILLION) };
}

static json_int_t
nanoseconds(struct timespec time)
{
	return (json_int_t)time.tv_sec * BILLION + time.tv_nsec;
}

static struct event
from_json(const json_t *state)
{
	const json_t *paths = json_object_get(state, "paths");
	struct event event = {
		.number = (uint32_t)number_at(state, "number"),
		.range = { (uint32_t)number_at(state, "before"),
		    (uint32_t)number_at(state, "after") },
		.began = time_at(state, "began"),
		.ended = time_at(state, "ended"),
		.launches = (uint32_t)number_at(state, "launches"),
		.undoes = (uint32_t)number_at(state, "undoes"),
		.repository =
		    json_bytes_value(json_object_get(state, "repository")),
		.file_max = (uint64_t)number_at(state, "file_max"),
		.summary = json_bytes_value(json_object_get(state, "summary")),
		.broken = json_is_true(json_object_get(state, "broken")),
	};

	for (size_t i = 0; i < json_array_size(paths); i++) {
		char *path = json_bytes_value(json_array_get(paths, i));

		if (path != NULL)
			strings_take(&event.paths, path);
	}
	return event;
}

static char *
to_text(const struct event *event)
{
	json_auto_t *state = json_pack("{sIsIsIsIsIsIsIsIsb}", "number",
	    (json_int_t)event->number, "before",
	    (json_int_t)event->range.before, "after",
	    (json_int_t)event->range.after, "began", nanoseconds(event->began),
	    "ended", nanoseconds(event->ended), "launches",
	    (json_int_t)event->launches, "undoes", (json_int_t)event->undoes,
	    "file_max", (json_int_t)event->file_max, "broken", event->broken);

	if (state == NULL)
		die_of_memory();
	for (size_t i = 0; i < event->paths.count; i++)
		json_push(json_array_at(state, "paths"),
		    json_bytes(event->paths.items[i]));
	if (event->repository != NULL)
		json_put(state, "repository", json_bytes(event->repository));
	if (event->summary != NULL)
		json_put(state, "summary", json_bytes(event->summary));
	return state_text(state);
}

static int
by_number(const void *one, const void *other)
{
	const struct event *a = one, *b = other;

	return (a->number > b->number) - (a->number < b->number);
}

int
timeline_load(struct timeline *timeline, int backup, const char *backup_path)
{
	AUTO_CLOSE int folder = open_beneath(backup, EVENTS, O_RDONLY);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (folder == -1 ? errno != ENOENT : list_folder(folder, &names) == -1)
		return -1;
	*timeline =
	    (struct timeline){ xcalloc(names.count, sizeof(struct event)), 0 };
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path =
		    format("%s/" EVENTS "/%s", backup_path, names.items[i]);

		/* A power cut or a full disk can leave it empty. */
		if (!ends_with(path, ".json") || stat(path, &st) == -1 ||
		    st.st_size == 0)
			continue;

		json_auto_t *state = state_load_path(path);

		timeline->items[timeline->count++] = from_json(state);
	}
	qsort(
	    timeline->items, timeline->count, sizeof(struct event), by_number);
	return 0;
}

static void
event_free(struct event *event)
{
	strings_free(&event->paths);
	free(event->repository);
	free(event->summary);
}

void
timeline_free(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->count; i++)
		event_free(&timeline->items[i]);
	free(timeline->items);
	*timeline = (struct timeline){ 0 };
}

struct event *
timeline_add(struct timeline *timeline)
{
	const size_t count = timeline->count++;

	timeline->items =
	    xreallocarray(timeline->items, count + 1, sizeof(struct event));
	timeline->items[count] = (struct event){
		.number = count > 0 ? timeline->items[count - 1].number + 1 : 1,
		.began = time_now()
	};
	return &timeline->items[count];
}

void
timeline_drop(struct timeline *timeline, int backup, struct event *event)
{
	AUTO_FREE char *file = file_of(event);
	const size_t later =
	    --timeline->count - (size_t)(event - timeline->items);

	if (unlinkat(backup, file, 0) == -1 && errno != ENOENT)
		warning_errno("cannot prune %s", file);
	event_free(event);
	memmove(event, event + 1, later * sizeof(*event));
}

struct event *
timeline_find(const struct timeline *timeline, uint32_t number)
{
	for (size_t i = 0; i < timeline->count; i++)
		if (timeline->items[i].number == number)
			return &timeline->items[i];
	return NULL;
}

struct event *
timeline_unfinished(const struct timeline *timeline)
{
	struct event *last =
	    timeline->count > 0 ? &timeline->items[timeline->count - 1] : NULL;

	return last != NULL && last->range.after == 0 ? last : NULL;
}

/*
 * The file is written in place, since its lock tells that a session is running.
 * Blanks pad the text to the old length, so one write replaces it whole.
 */
int
event_write(int backup, const struct event *event)
{
	AUTO_CLOSE int folder = make_beneath(backup, EVENTS, 0700);
	AUTO_FREE char *file = file_of(event);
	AUTO_FREE char *text = to_text(event);
	AUTO_CLOSE int fd = folder != -1
	    ? openat(backup, file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
	    : -1;
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		return -1;

	AUTO_FREE char *padded = format("%-*s", (int)st.st_size, text);

	return write_all(fd, padded, strlen(padded));
}

int
event_attend(int backup, const struct event *event)
{
	AUTO_FREE char *file = file_of(event);
	AUTO_CLOSE int fd = open_beneath(backup, file, O_RDONLY);

	return fd == -1 || flock(fd, LOCK_SH) == -1 ? -1 : steal_fd(&fd);
}

bool
event_is_running(int backup, const struct event *event)
{
	AUTO_FREE char *file = file_of(event);
	AUTO_CLOSE int fd = open_beneath(backup, file, O_RDONLY);

	return fd != -1 && flock(fd, LOCK_EX | LOCK_NB) == -1;
}
