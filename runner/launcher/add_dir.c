#include "runner/launcher/add_dir.h"
#include "access/grants/grantable.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/plan/claude/arguments.h"
#include "runner/plan/expose.h"

static bool
is_within(const char *real, const struct strings *paths, const char *here)
{
	for (size_t i = 0; i < paths->count; i++) {
		AUTO_FREE char *expanded = expand_home(paths->items[i]);
		AUTO_FREE char *path = path_from(here, expanded);
		AUTO_FREE char *resolved = path_resolve(path);

		if (path_within(real, resolved))
			return true;
	}
	return false;
}

static bool
is_allowed(const struct options *options, const char *real, const char *here)
{
	return is_within(real, &options->allow, here) ||
	    is_within(real, &options->ro_allow, here) ||
	    is_within(real, &options->allow_patterns, here) ||
	    is_within(real, &options->ro_allow_patterns, here);
}

static bool
is_agreed(const struct plan *plan, const char *real)
{
	AUTO_FREE char *quoted = shell_quote(real);

	if (!session_grant_check(real, GRANT_WRITE, plan->walls.account))
		return false;
	if (can_ask() && !plan->options.dry_run)
		return confirm(true,
		    "For --add-dir, let this session read and write %s?", real);
	warning(
	    "--add-dir does not open %s to the session; put --allow %s, or --ro-allow, before Claude's arguments",
	    real, quoted);
	return false;
}

static void
offer(struct plan *plan, const char *named)
{
	AUTO_FREE char *here = current_folder();
	AUTO_FREE char *expanded = expand_home(named);
	AUTO_FREE char *path = path_from(here, expanded);
	AUTO_TRAIL struct trail trail = { 0 };

	/* Claude itself reports a folder that is missing. */
	if (!trail_follow(&trail, plan, path))
		return;
	if (trail.strayed) {
		warning("--add-dir " PLANTED_LINK, named, trail.real);
		return;
	}
	if (!plan_shows(plan, trail.real) &&
	    !is_allowed(&plan->options, trail.real, here)) {
		if (!is_agreed(plan, trail.real))
			return;
		strings_add(&plan->options.allow, trail.real);
	}
	expose_links(plan, &trail);
}

void
offer_added_folders(struct plan *plan)
{
	AUTO_STRINGS struct strings folders = { 0 };

	arguments_values(&plan->options, WORDS("--add-dir"), &folders);
	for (size_t i = 0; i < folders.count; i++)
		offer(plan, folders.items[i]);
}
