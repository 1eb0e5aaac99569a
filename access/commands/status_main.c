#include "access/commands/arguments.h"
#include "access/grants/status.h"
#include "access/record/record.h"
#include "base/command.h"
#include "base/say.h"
#include "base/setup.h"
#include "base/state.h"
#include "base/user.h"

static const char help[] =
    "usage: claude-safe-access-status [--json] [--why PATH] [DIR]\n"
    "Show what Claude's account may reach, as it is on disk.\n\n"
    "  --why PATH  what it may do there, and what decides that\n"
    "  --json      for programs\n";

static const struct option options[] = {
	{ "json", no_argument, NULL, 'j' },
	{ "why", required_argument, NULL, 'w' },
	COMMON_OPTIONS,
};

static json_int_t
number(const json_t *line, const char *name)
{
	return json_integer_value(json_object_get(line, name));
}

static char *
cause(const json_t *line)
{
	const char *reason = json_text_at(line, "reason");

	if (*json_text_at(line, "rule") != '\0')
		return format("%s: %s, %s:%" JSON_INTEGER_FORMAT, reason,
		    json_text_at(line, "rule"), json_text_at(line, "file"),
		    number(line, "line"));
	if (*json_text_at(line, "allowed") != '\0')
		return format("allowed %s", json_text_at(line, "allowed"));
	if (equal(json_text_at(line, "granted"), "tool"))
		return xstrdup("a tool that sessions use");
	if (equal(reason, "shield"))
		return xstrdup(equal(json_text_at(line, "access"), "traverse")
			? "on the way to a grant"
			: "closed, since the runner passes through its folder");
	if (equal(reason, "grant") && *json_text_at(line, "granted") == '\0')
		return format("in the grant %s", json_text_at(line, "grant"));
	return xstrdup(*json_text_at(line, "granted") != '\0' &&
		    !equal(reason, "restricted")
		? "grant"
		: reason);
}

static char *
trouble(const json_t *line)
{
	const char *state = json_text_at(line, "state");

	if (equal(state, "missing"))
		return xstrdup(
		    "; missing: it was moved or deleted, so run claude-safe-grant-access --revoke on it");
	if (equal(state, "held"))
		return xstrdup("; run claude-safe-review");
	if (equal(state, "unfinished grant"))
		return xstrdup("; unfinished: grant it again, or revoke it");
	if (equal(state, "unfinished revoke"))
		return xstrdup("; unfinished: revoke it again");
	if (number(line, "differing") > 0)
		return format("; the next launch updates %" JSON_INTEGER_FORMAT
			      " file%s",
		    number(line, "differing"),
		    plural((size_t)number(line, "differing")));
	return xstrdup(
	    equal(state, "drifted") ? "; the next launch updates it" : "");
}

static enum colour
colour_of(const char *access)
{
	if (equal(access, "deny"))
		return RED;
	return after(access, "read") != NULL ? GREEN : YELLOW;
}

static void
print_stand_in(const json_t *line)
{
	const char *start = json_text_at(line, "stand_in");

	if (equal(start, "empty"))
		print("A session sees a stand-in, which starts empty.");
	else if (equal(start, "example"))
		print("A session sees a stand-in, which starts as %s.",
		    json_text_at(line, "example"));
	else if (equal(start, "settings"))
		print(
		    "A session sees a stand-in, which starts as the lines that are known to hold no secret.");
}

static void
print_line(const json_t *line)
{
	const char *access = json_text_at(line, "access");
	AUTO_FREE char *tag = format("%-10s", access);
	AUTO_FREE char *why = cause(line);
	AUTO_FREE char *problem = trouble(line);

	print_tagged(colour_of(access), tag, "%s  (%s%s)",
	    json_text_at(line, "path"), why, problem);
	print_stand_in(line);
}

int
main(int argc, char **argv)
{
	const char *why = NULL;
	bool json = false;

	say_as("claude-safe-access-status", 1);
	for (int letter;
	     (letter = next_option(argc, argv, options, help)) != -1;) {
		json |= letter == 'j';
		if (letter == 'w')
			why = optarg;
	}
	if (argc - optind > (why == NULL ? 1 : 0))
		usage_error("too many paths");
	become_you();

	AUTO_RECORD struct record record = NO_RECORD;
	const char *job = setup_unfinished();

	if (!record_load(&record))
		die("%s", record.damage);
	if (job != NULL)
		warning("the last %s is unfinished; run claude-safe-%s again",
		    job, job);

	const char *folder = optind < argc ? argv[optind] : "/";
	AUTO_FREE char *path = why != NULL ? path_argument(why, true)
					   : path_argument(folder, false);
	json_auto_t *result =
	    why != NULL ? status_why(path) : status_list(path);

	if (json)
		json_print(result);
	else if (why != NULL)
		print_line(result);
	else if (json_array_size(result) == 0)
		say("nothing is granted; run claude-safe in a project");
	for (size_t i = 0; i < json_array_size(result) && !json; i++)
		print_line(json_array_get(result, i));
	return finish(0);
}
