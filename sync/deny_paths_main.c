#include <stdlib.h>

#include "base/command.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/text.h"
#include "base/user.h"
#include "sync/settings.h"
#include "sync/settings_file.h"
#include "sync/team.h"

static const char help[] =
    "usage: sync-deny-paths [--conf FILE] [--settings FILE] [--sandbox]\n"
    "                       [--dry-run | --check]\n"
    "       sync-deny-paths --remove [--settings FILE] [--dry-run | --check]\n"
    "\n"
    "Write the deny list into Claude's settings.\n"
    "\n"
    "  --conf FILE      in place of ~/.config/claude-safe/deny-paths.conf\n"
    "  --settings FILE  in place of ~/.claude/settings.json\n"
    "  --sandbox        also turn on Claude's Bash sandbox, until --remove\n"
    "  --dry-run        print a diff, and change nothing\n"
    "  --check          exit 1 if a change is due, and change nothing\n"
    "  --remove         take back what was added\n";

struct request {
	const char *conf, *settings;
	bool sandbox, dry_run, check, remove;
};

static struct request
read_request(int argc, char **argv)
{
	static const struct option options[] = {
		{ "conf", required_argument, NULL, 'c' },
		{ "settings", required_argument, NULL, 's' },
		{ "sandbox", no_argument, NULL, 'b' },
		{ "dry-run", no_argument, NULL, 'n' },
		{ "check", no_argument, NULL, 'k' },
		{ "remove", no_argument, NULL, 'r' },
		COMMON_OPTIONS,
	};
	struct request request = { 0 };
	int letter;

	while ((letter = next_option(argc, argv, options, help)) != -1) {
		if (optarg != NULL && *optarg == '\0')
			usage_error("a file name is empty");
		if (letter == 'c')
			request.conf = optarg;
		if (letter == 's')
			request.settings = optarg;
		request.sandbox |= letter == 'b';
		request.dry_run |= letter == 'n';
		request.check |= letter == 'k';
		request.remove |= letter == 'r';
	}
	if (optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	if (request.remove && request.conf != NULL)
		usage_error("--remove reads no list, so takes no --conf");
	if (request.remove && request.sandbox)
		usage_error("--remove adds nothing, so takes no --sandbox");
	return request;
}

static bool
sync_to(const char *path, const struct request *request, const char *here,
    enum sync_mode mode)
{
	const struct policy_sources sources = { .conf = request->conf,
		.root = equal(here, you()->home) ? NULL : here,
		.fetch = mode == SYNC_WRITE ? team_update : team_fetch };
	struct policy *policy = policy_load_from(&sources);
	const bool needed = settings_sync(path, policy, request->sandbox, mode);

	policy_free(policy);
	return needed;
}

int
main(int argc, char **argv)
{
	say_as("sync-deny-paths", 1);

	const struct request request = read_request(argc, argv);
	const enum sync_mode mode = request.dry_run ? SYNC_DRY_RUN
	    : request.check			    ? SYNC_CHECK
						    : SYNC_WRITE;

	become_you();

	AUTO_FREE char *here = current_folder();
	AUTO_FREE char *named =
	    request.settings ? xstrdup(request.settings) : settings_path();
	AUTO_FREE char *path = path_from(here, named);
	const bool needed = request.remove
	    ? settings_unsync(request.settings != NULL ? path : NULL, mode)
	    : sync_to(path, &request, here, mode);

	return finish(request.check && needed);
}
