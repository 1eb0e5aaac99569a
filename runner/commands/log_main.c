/* claude-safe-log, the command that lists refusals. It runs as you. */
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "base/command.h"
#include "base/file.h"
#include "base/log.h"
#include "base/notices.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "runner/commands/kernel_log.h"

/* How often --follow looks at the kernel's log. */
#define GLANCE_MS 1000

static const char help[] =
    "usage: claude-safe-log [--json] [--follow]\n"
    "\n"
    "Lists what sessions were refused, and the errands done for them, oldest first.\n"
    "\n"
    "  --json    one JSON object to a line\n"
    "  --follow  keep running, and print each new entry\n";

/* Our log and the kernel's, which are merged by time as they are printed. */
struct listing {
	bool as_json;
	size_t shown;
	struct kernel_log kernel;
	size_t next; /* the first of the kernel's entries that is yet to be
			shown */
};

static void
print_entry(struct listing *listing, const json_t *entry)
{
	const char *project = json_text_at(entry, "project");

	if (!listing->as_json)
		print("%s  %s  %s%s%s  (%s)", json_text_at(entry, "time"),
		    json_text_at(entry, "kind"), json_text_at(entry, "subject"),
		    *project != '\0' ? "  in " : "", project,
		    json_text_at(entry, "advice"));
	else if (json_dumpf(entry, stdout, JSON_ENSURE_ASCII) == -1 ||
	    putchar('\n') == EOF)
		die_errno("cannot write the output");
	listing->shown++;
}

/* Prints the kernel's entries up to a time, or all of them if that is NULL. */
static void
show_kernel(struct listing *listing, const char *until)
{
	const json_t *entry;

	while ((entry = json_array_get(
		    listing->kernel.entries, listing->next)) != NULL &&
	    (until == NULL ||
		strcmp(json_text_at(entry, "time"), until) <= 0)) {
		print_entry(listing, entry);
		listing->next++;
	}
}

static void
show(struct listing *listing, const char *line)
{
	json_auto_t *entry = json_loads(line, 0, NULL);

	if (!json_is_object(entry)) {
		warning("skipped a damaged entry");
		return;
	}
	show_kernel(listing, json_text_at(entry, "time"));
	print_entry(listing, entry);
}

/*
 * Prints the rest of the file, but leaves a line that is still being written.
 */
static void
show_rest(struct listing *listing, FILE *file)
{
	AUTO_FREE char *line = NULL;
	size_t room = 0;
	ssize_t length;

	if (file == NULL)
		return;
	clearerr(file);
	while ((length = getline(&line, &room, file)) > 0 &&
	    line[length - 1] == '\n')
		show(listing, line);
	if (ferror(file) ||
	    (length > 0 && fseeko(file, -length, SEEK_CUR) == -1))
		die_errno("cannot read the log");
}

/*
 * Prints the rest of the open file. If the log has been rotated, so that this
 * name is another file, it prints that too. Returns the file to go on with.
 */
static FILE *
catch_up(struct listing *listing, FILE *file, const char *name)
{
	AUTO_FREE char *path = path_join(you()->state, name);
	FILE *next = fopen(path, "re");
	struct stat a, b;

	if (next == NULL && errno != ENOENT)
		die_errno("%s", path);
	show_rest(listing, file);
	if (next == NULL)
		return file;
	if (file != NULL && fstat(fileno(file), &a) == 0 &&
	    fstat(fileno(next), &b) == 0 && same_file(&a, &b)) {
		fclose(next);
		return file;
	}
	if (file != NULL)
		fclose(file);
	show_rest(listing, next);
	return next;
}

static _Noreturn void
follow(struct listing *listing, FILE *file)
{
	struct pollfd news = { .fd = notices_open(), .events = POLLIN };

	(void)state_folder();
	if (news.fd == -1 || notices_watch(news.fd, you()->state) == -1)
		die_errno("cannot watch %s", you()->state);
	for (;;) {
		const bool kernel = kernel_log_read(&listing->kernel);

		notices_clear(news.fd);
		file = catch_up(listing, file, LOG_FILE);
		show_kernel(listing, NULL);
		(void)finish(0);
		if (poll(&news, 1, kernel ? GLANCE_MS : -1) == -1 &&
		    errno != EINTR)
			die_errno("poll");
	}
}

int
main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "follow", no_argument, NULL, 'f' },
		COMMON_OPTIONS,
	};
	static struct listing listing;
	bool following = false;
	int letter;

	say_as("claude-safe-log", 1);
	while ((letter = next_option(argc, argv, options, help)) != -1) {
		listing.as_json |= letter == 'j';
		following |= letter == 'f';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	become_you();
	listing.kernel.entries = json_array();
	(void)kernel_log_read(&listing.kernel);

	FILE *file = catch_up(
	    &listing, catch_up(&listing, NULL, LOG_FILE_BEFORE), LOG_FILE);

	show_kernel(&listing, NULL);
	if (following)
		follow(&listing, file);
	if (file != NULL)
		fclose(file);
	if (listing.shown == 0 && !listing.as_json)
		say("nothing has been refused");
	return finish(0);
}
