#include <sys/stat.h>

#include <stdlib.h>

#include "base/command.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/text.h"
#include "base/user.h"
#include "policy/deny_load.h"
#include "sync/ignore_file.h"

static const char help[] =
    "usage: sync-aiignore [--conf FILE] [--dir DIR] [--for NAME]... [--dry-run | --check]\n"
    "\n"
    "Write the shipped deny list and the project's into editors' ignore files.\n"
    "\n"
    "  --conf FILE  a list of yours to add to the shipped one\n"
    "  --dir DIR    the project; otherwise git's top level, or this folder\n"
    "  --for NAME   also create the file of aider, aiexclude, devin, gemini,\n"
    "               roo or windsurf\n"
    "  --dry-run    print a diff, and change nothing\n"
    "  --check      exit 1 if a change is due, and change nothing\n";

/*
 * If several of these are links to one file, the first decides what it holds.
 * So the strictest comes first.
 */
static const struct editor {
	const char *name, *file;
	bool always, exceptions;
} editors[] = {
	{ "aiexclude", ".aiexclude", false, false },
	{ "jetbrains", ".aiignore", true, true },
	{ "cursor", ".cursorignore", true, true },
	{ "codeium", ".codeiumignore", true, true },
	{ "aider", ".aiderignore", false, true },
	{ "devin", ".devinignore", false, true },
	{ "gemini", ".geminiignore", false, true },
	{ "roo", ".rooignore", false, true },
	{ "windsurf", ".windsurfignore", false, true },
};

struct request {
	const char *conf, *dir;
	bool dry_run, check, asked[COUNT(editors)];
};

static size_t
editor_named(const char *name)
{
	for (size_t i = 0; i < COUNT(editors); i++)
		if (equal(name, editors[i].name) ||
		    equal(name + (*name == '.'), editors[i].file + 1))
			return i;
	usage_error("--for does not know %s", name);
}

static struct request
read_request(int argc, char **argv)
{
	static const struct option options[] = {
		{ "conf", required_argument, NULL, 'c' },
		{ "dir", required_argument, NULL, 'd' },
		{ "for", required_argument, NULL, 'f' },
		{ "dry-run", no_argument, NULL, 'n' },
		{ "check", no_argument, NULL, 'k' },
		COMMON_OPTIONS,
	};
	struct request request = { 0 };
	int letter;

	while ((letter = next_option(argc, argv, options, help)) != -1) {
		if (letter == 'c')
			request.conf = optarg;
		if (letter == 'd')
			request.dir = optarg;
		if (letter == 'f')
			request.asked[editor_named(optarg)] = true;
		request.dry_run |= letter == 'n';
		request.check |= letter == 'k';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	return request;
}

static bool
holds(const char *folder, const char *name)
{
	AUTO_FREE char *path = path_join(folder, name);

	return exists(path);
}

/* A repository of dotfiles in the home is not this folder's project. */
static char *
top_level(const char *folder)
{
	AUTO_FREE char *parent = path_parent(folder);

	if (equal(folder, "/") || equal(folder, you()->home))
		return NULL;
	return holds(folder, ".git") ? xstrdup(folder) : top_level(parent);
}

static char *
find_project(const char *dir)
{
	AUTO_FREE char *real = realpath(dir != NULL ? dir : ".", NULL);

	if (real == NULL)
		die_errno("%s", dir != NULL ? dir : "the current folder");

	char *top = dir == NULL ? top_level(real) : NULL;

	return top != NULL ? top : xstrdup(real);
}

static size_t
plan(struct change *changes, const struct request *request, const char *project)
{
	struct policy *policy = policy_load_from(&(struct policy_sources){
	    .project = project, .conf = request->conf, .portable = true });
	AUTO_STRINGS struct strings targets = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < COUNT(editors); i++) {
		const struct editor *editor = &editors[i];

		if (!editor->always && !request->asked[i] &&
		    !holds(project, editor->file))
			continue;

		struct change change = ignore_file_plan(
		    project, editor->file, policy, editor->exceptions);
		const bool shared = strings_has(&targets, change.target);

		strings_add(&targets, change.target);
		if (!shared && change_needed(&change))
			changes[count++] = change;
		else
			change_free(&change);
	}
	policy_free(policy);
	return count;
}

static void
carry_out(const struct change *changes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		change_check_writable(&changes[i]);
	for (size_t i = 0; i < count; i++) {
		if (change_apply(&changes[i]) == -1)
			die_errno("cannot write %s", changes[i].path);
		print("Updated %s", changes[i].path);
	}
}

int
main(int argc, char **argv)
{
	say_as("sync-aiignore", 1);

	const struct request request = read_request(argc, argv);

	become_you();

	AUTO_FREE char *project = find_project(request.dir);
	struct change changes[COUNT(editors)];
	const size_t count = plan(changes, &request, project);

	if (count == 0)
		print("The ignore files in %s are up to date", project);
	if (!request.dry_run && !request.check)
		carry_out(changes, count);
	for (size_t i = 0; i < count; i++) {
		if (request.dry_run)
			change_print(&changes[i]);
		else if (request.check)
			print("%s is out of date", changes[i].path);
		change_free(&changes[i]);
	}
	if (request.conf == NULL && !request.check &&
	    holds(you()->config, DENY_LIST))
		say("your own list is left out, since these files are shared; put rules in ./%s, or use --conf",
		    DENY_LIST);
	return finish(request.check && count > 0);
}
