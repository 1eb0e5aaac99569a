#include <stdlib.h>
#include <string.h>

#include "access/commands/undo.h"
#include "access/commands/undo_show.h"
#include "base/command.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"

static const char help[] =
    "usage: claude-safe-undo [--list] [--diff] [--dry-run] [--yes] [--session N] [PATH...]\n"
    "Take back what the last session did in this project, or in these paths.\n\n"
    "  --list       the sessions that are kept, with what each changed\n"
    "  --diff       show what the session changed\n"
    "  --dry-run    show the plan, and change nothing\n"
    "  --yes        do not ask\n"
    "  --session N  that one from the list, instead of the last\n";

static const struct option options[] = {
	{ "list", no_argument, NULL, 'l' },
	{ "diff", no_argument, NULL, 'd' },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "yes", no_argument, NULL, 'y' },
	{ "session", required_argument, NULL, 's' },
	COMMON_OPTIONS,
};

struct command {
	bool list, diff, dry_run, yes;
	struct choice choice;
};

static void
read_options(int argc, char **argv, struct command *command)
{
	uint64_t number = 0;

	for (int letter;
	     (letter = next_option(argc, argv, options, help)) != -1;) {
		command->list |= letter == 'l';
		command->diff |= letter == 'd';
		command->dry_run |= letter == 'n';
		command->yes |= letter == 'y';
		if (letter == 's' &&
		    (!parse_number(optarg, UINT32_MAX, &number) || number == 0))
			usage_error(
			    "--session needs a number from --list, not %s",
			    optarg);
	}
	if (command->list && argc > 2)
		usage_error("--list goes with nothing else");
	command->choice.number = (uint32_t)number;
}

/* The saves tell where the project is, since its .git and its grant may be
 * gone. */
static char *
find_project(void)
{
	for (char *folder = current_folder();; *strrchr(folder, '/') = '\0') {
		AUTO_FREE char *path = backup_path(folder);

		if (exists(path))
			return folder;
		if (*folder != '\0')
			continue;
		free(folder);
		return NULL;
	}
}

/* This follows no link, since the path may be gone, or replaced by one. */
static char *
tidy_path(const char *argument)
{
	AUTO_FREE char *here = current_folder();
	AUTO_FREE char *whole = path_from(here, argument);
	AUTO_STRINGS struct strings parts = { 0 };
	char *path = xstrdup("/");

	strings_split(&parts, whole, "/");
	for (size_t i = 0; i < parts.count; i++) {
		if (equal(parts.items[i], "."))
			continue;

		AUTO_FREE char *above = path;

		path = equal(parts.items[i], "..")
		    ? path_parent(above)
		    : path_join(above, parts.items[i]);
	}
	return path;
}

static void
add_path(
    const struct backup *backup, const char *argument, struct strings *paths)
{
	AUTO_FREE char *typed = tidy_path(argument);
	AUTO_FREE char *path = path_within(typed, backup->project) != NULL
	    ? xstrdup(typed)
	    : path_resolve(typed);
	const char *name = backup_name(backup, path);

	if (history_of(&backup->list, name).count == 0)
		die("no save of %s has %s", backup->project, argument);
	strings_add_once(paths, name);
	strings_sort(paths);
}

static void
open_backup(struct backup *backup, const char *project)
{
	if (!backup_open(backup, project) || !backup_load(backup))
		exit(1);
	if (backup->timeline.count == 0)
		die("no session that is kept has changed %s", project);
}

static int
list(const char *project)
{
	AUTO_BACKUP struct backup backup = NO_BACKUP;

	if (project != NULL && !backup_open(&backup, project))
		return 1;
	for (size_t i = 0; i < backup.timeline.count; i++)
		show_event(&backup, &backup.timeline.items[i]);
	if (backup.timeline.count == 0)
		say("no session that is kept has changed this project");
	return 0;
}

static int
diff(struct backup *backup, struct choice *choice)
{
	const struct event *last = timeline_unfinished(&backup->timeline);

	if (last != NULL && !event_is_running(backup->fd, last))
		undo_prepare(backup, choice);

	const struct event *event = undo_choose(backup, choice);

	backup_unlock(backup);
	show_event(backup, event);
	show_differences(backup, event, &choice->paths);
	return 0;
}

/* The backup is not kept locked while we wait, so the plan is made again. */
static struct undo *
ask(struct backup *backup, struct choice *choice, const struct strings *shown)
{
	AUTO_STRINGS struct strings lines = { 0 };

	if (!can_ask())
		die("nothing was changed; answer on a terminal, or add --yes");
	backup_close(backup);
	if (finish(0) != 0 || !confirm(false, "Undo this?"))
		die("nothing was changed");
	open_backup(backup, choice->project);
	undo_prepare(backup, choice);

	struct undo *undo =
	    undo_plan(backup, undo_choose(backup, choice), &choice->paths);

	describe_undo(undo, &lines);
	if (!strings_equal(&lines, shown))
		die("the project has changed meanwhile, so nothing was done; run it again");
	return undo;
}

static int
take_back(struct backup *backup, struct command *command)
{
	struct choice *choice = &command->choice;
	AUTO_STRINGS struct strings lines = { 0 };

	undo_prepare(backup, choice);

	const struct event *event = undo_choose(backup, choice);
	AUTO_UNDO struct undo *undo = undo_plan(backup, event, &choice->paths);
	const size_t changes = describe_undo(undo, &lines);

	choice->number = event->number;
	if (command->dry_run || (!command->yes && changes > 0))
		backup_unlock(backup);
	show_event(backup, event);
	for (size_t i = 0; i < lines.count; i++)
		print("%s", lines.items[i]);
	if (changes == 0)
		say("there is nothing to restore");
	if (command->dry_run ||
	    (changes == 0 && timeline_unfinished(&backup->timeline) == NULL))
		return 0;
	if (!command->yes && changes > 0) {
		undo_free(&undo);
		undo = ask(backup, choice, &lines);
	}
	return finish(0) == 0 && undo_carry_out(backup, undo) ? 0 : 1;
}

int
main(int argc, char **argv)
{
	static struct command command;
	AUTO_BACKUP struct backup backup = NO_BACKUP;

	say_as("claude-safe-undo", 1);
	read_options(argc, argv, &command);
	become_you();
	command.choice.project = find_project();
	if (command.list)
		return finish(list(command.choice.project));
	if (command.choice.project == NULL)
		die("no session has been saved in this folder, or above it");
	open_backup(&backup, command.choice.project);
	for (int i = optind; i < argc; i++)
		add_path(&backup, argv[i], &command.choice.paths);
	return finish(command.diff ? diff(&backup, &command.choice)
				   : take_back(&backup, &command));
}
