#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/helper/home_links.h"
#include "runner/helper/ledger.h"

/* A file of the session's own gets this suffix while a link takes its place. */
#define KEPT_SUFFIX ".kept"

static int
open_store(const struct request *request)
{
	const int store = open(
	    request->settings[SET_STORE], O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (store == -1)
		die_errno("%s", request->settings[SET_STORE]);
	return store;
}

/*
 * The session may have changed anything in its home, so a failure is ignored.
 */
static void
remove_link(int folder, const char *name)
{
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);
	AUTO_FREE char *target = read_link(folder, name);

	if (target != NULL && unlinkat(folder, name, 0) == 0)
		renameat(folder, kept, folder, name);
}

void
home_links_clear(const struct request *request)
{
	ledger_clear(request->settings[SET_LINK_LIST],
	    request->settings[SET_STORE], remove_link);
}

static int
make_link(int store, const struct step *link)
{
	AUTO_FREE char *parent = path_parent(link->path);
	AUTO_CLOSE int folder = make_beneath(store, parent, S_IRWXU);
	const char *name = path_name(link->path);
	AUTO_FREE char *kept = format("%s" KEPT_SUFFIX, name);

	if (folder == -1)
		return -1;

	AUTO_FREE char *present = read_link(folder, name);

	if (present != NULL && equal(present, link->value))
		return 0;
	if (renameat(folder, name, folder, kept) == -1 && errno != ENOENT)
		return -1;
	return symlinkat(link->value, folder, name);
}

void
home_links_make(const struct request *request)
{
	if (request->links.count == 0)
		return;

	AUTO_CLOSE int store = open_store(request);
	const int ledger = ledger_open(request->settings[SET_LINK_LIST]);

	for (size_t i = 0; i < request->links.count; i++) {
		const struct step *link = &request->links.items[i];

		ledger_add(ledger, link->path);
		if (make_link(store, link) == -1)
			warning_errno("the session has %s under that name only",
			    link->value);
	}
}
