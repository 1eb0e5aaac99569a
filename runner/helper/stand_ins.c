#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/say.h"
#include "channel/stand_in.h"
#include "runner/helper/stand_ins.h"

#define START_MAX ((size_t)1 << 20)
#define NAMES_SHOWN 4

struct shown {
	char *path;
	struct stat st; /* when it was first mounted */
};

int
stand_ins_open(const struct stand_ins *stand_ins)
{
	AUTO_CLOSE int store = open(stand_ins->store, O_THROUGH | O_CLOEXEC);
	const int folder =
	    store != -1 ? make_beneath(store, STAND_INS, S_IRWXU) : -1;

	if (folder == -1)
		die_errno("%s/" STAND_INS, stand_ins->store);
	return folder;
}

bool
stand_ins_have(const struct stand_ins *stand_ins, const struct stat *st)
{
	for (size_t i = 0; i < stand_ins->count; i++)
		if (same_file(&stand_ins->items[i].st, st))
			return true;
	return false;
}

void
stand_ins_add(struct stand_ins *stand_ins, int folder, const char *path)
{
	AUTO_FREE char *name = stand_in_name(path);
	struct stat st;

	if (fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    stand_ins_have(stand_ins, &st))
		return;
	stand_ins->items = xreallocarray(
	    stand_ins->items, stand_ins->count + 1, sizeof(struct shown));
	stand_ins->items[stand_ins->count++] =
	    (struct shown){ xstrdup(path), st };
}

/* What the stand-in holds, if that is still what it started as. Else NULL. */
static char *
unedited_text(int folder, const char *name)
{
	AUTO_FREE char *record = format(STAND_IN_START, name);
	AUTO_FREE char *start = read_beneath(folder, record, START_MAX, NULL);
	size_t length;
	AUTO_FREE char *text = read_beneath(folder, name, START_MAX, &length);

	return text != NULL && strlen(text) == length &&
		equal(text, start != NULL ? start : "")
	    ? xstrdup(text)
	    : NULL;
}

/* It is read in the view, so it has nothing that the session cannot read. */
static char *
example_text(const char *path)
{
	AUTO_FREE char *example = example_for(path);
	char *text = example != NULL
	    ? read_beneath(AT_FDCWD, example, START_MAX, NULL)
	    : NULL;

	return text != NULL ? text : xstrdup("");
}

static int
fill(int folder, const char *name, const char *start)
{
	AUTO_FREE char *record = format(STAND_IN_START, name);

	if (stand_in_write(folder, name, start, strlen(start)) == -1)
		return -1;
	return replace_copy(folder, record, start, S_IRUSR | S_IWUSR);
}

/*
 * git refuses to replace a stand-in, rather than fail half way, only if that
 * looks changed. In a session it goes by the size and the second.
 */
static int
set_apart(int folder, const char *name, time_t written)
{
	const struct timespec earlier[] = { { .tv_nsec = UTIME_OMIT },
		{ .tv_sec = written - 1 } };
	struct stat st;

	if (fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    st.st_mtime != written)
		return 0;
	return utimensat(folder, name, earlier, AT_SYMLINK_NOFOLLOW);
}

void
stand_in_start(int folder, const char *path, const char *shown,
    const char *text, time_t written)
{
	AUTO_FREE char *name = stand_in_name(path);
	AUTO_FREE char *old = unedited_text(folder, name);
	AUTO_FREE char *start =
	    *text != '\0' ? xstrdup(text) : example_text(shown);

	if ((old != NULL && !equal(old, start) &&
		fill(folder, name, start) == -1) ||
	    set_apart(folder, name, written) == -1)
		warning_errno("cannot prepare the stand-in for %s", path);
}

static bool
was_edited(const struct shown *shown, int folder)
{
	AUTO_FREE char *name = stand_in_name(shown->path);
	struct stat st;

	if (fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == -1 ||
	    (st.st_size == shown->st.st_size &&
		!is_later(st.st_mtim, shown->st.st_mtim)))
		return false;

	AUTO_FREE char *text = unedited_text(folder, name);

	return text == NULL;
}

void
stand_ins_report(const struct stand_ins *stand_ins)
{
	AUTO_CLOSE int folder =
	    stand_ins->count > 0 ? stand_ins_open(stand_ins) : -1;
	AUTO_STRINGS struct strings paths = { 0 };

	for (size_t i = 0; i < stand_ins->count; i++)
		if (was_edited(&stand_ins->items[i], folder))
			strings_add(&paths, stand_ins->items[i].path);

	AUTO_FREE char *list = strings_sample(&paths, NAMES_SHOWN);

	if (paths.count > 0)
		say("the session edited its stand-in%s for %s; later sessions see that, and your file%s unchanged",
		    plural(paths.count), list,
		    paths.count > 1 ? "s are" : " is");
}
