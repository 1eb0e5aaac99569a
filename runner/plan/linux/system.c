/* The part of the view that is the host's system. */
#include <sys/stat.h>

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/sudo.h"
#include "runner/plan/system.h"
#include "runner/sandbox/linux/bwrap.h"

#define SNAP "/usr/bin/snap"

/*
 * These hold no homes or sockets, and of /var only what programs read to run.
 */
static const char *const folders[] = { "/usr", "/bin", "/sbin", "/lib",
	"/lib32", "/lib64", "/libx32", "/opt", "/snap", "/var/lib/snapd/snap",
	"/nix/store", "/run/current-system", "/gnu/store", "/var/lib/dpkg",
	"/var/lib/ca-certificates", "/var/lib/alternatives", "/var/lib/texmf",
	"/var/lib/gems", "/var/lib/ghc", "/var/cache/fontconfig",
	"/var/cache/man" };

static const char *const scratch[] = { "/tmp", "/var/tmp", "/run" };

static void
add_folder(struct steps *view, const char *path)
{
	AUTO_FREE char *target = read_link(AT_FDCWD, path);
	struct stat st;

	if (target != NULL)
		steps_add(view, VIEW_LINK, path, target);
	else if (stat(path, &st) == 0 && (st.st_mode & S_IXOTH) != 0)
		steps_add(view, VIEW_READ, path, NULL);
}

static void
add_etc(struct plan *plan)
{
	struct steps *view = &plan->request.view;
	AUTO_CLOSE int etc = open("/etc", O_RDONLY | O_CLOEXEC);
	AUTO_STRINGS struct strings names = { 0 };

	if (etc == -1 || list_folder(etc, &names) == -1)
		die_errno("/etc");
	steps_add(view, VIEW_READ, HOST_ETC, "/etc");
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join("/etc", names.items[i]);
		AUTO_FREE char *real = path_join(HOST_ETC, names.items[i]);
		/* Programs read the time zone's name from its link. */
		AUTO_FREE char *target = read_link(etc, names.items[i]);

		/* plan_passwd() makes those. */
		if (!equal(path, "/etc/passwd") &&
		    (plan->walls.account || !equal(path, "/etc/group")))
			steps_add(view, VIEW_LINK, path,
			    target != NULL ? target : real);
	}
}

/* The script runs what snaps it can, and says why it cannot run the others. */
static void
replace_snap(struct steps *view)
{
	if (access(SNAP, X_OK) == -1)
		return;

	AUTO_FREE char *real = path_resolve(SNAP);
	AUTO_FREE char *script = helper_path("snap");

	steps_add(view, VIEW_READ, real, script);
}

/* A write beside a project in /tmp has to fail, as it does anywhere else. */
static void
close_surroundings(struct plan *plan, const char *top)
{
	AUTO_FREE char *parent =
	    plan->project != NULL ? path_parent(plan->project) : NULL;

	if (parent != NULL && path_below(parent, top))
		steps_add(&plan->request.view, VIEW_EMPTY, parent, NULL);
}

void
plan_system(struct plan *plan)
{
	struct steps *view = &plan->request.view;

	for (size_t i = 0; i < COUNT(scratch); i++) {
		steps_add(view, VIEW_SCRATCH, scratch[i], NULL);
		close_surroundings(plan, scratch[i]);
	}
	steps_add(view, VIEW_LINK, "/var/run", "../run");
	add_folder(view, "/sys");
	/* An environment brings the rest. */
	if (plan->options.env != NULL)
		return;
	for (size_t i = 0; i < COUNT(folders); i++)
		add_folder(view, folders[i]);
	add_etc(plan);
	replace_snap(view);

	/* resolv.conf is often a link into /run. */
	AUTO_FREE char *resolver = path_resolve("/etc/resolv.conf");

	if (!path_within(resolver, "/etc"))
		plan_show(plan, resolver);
}
