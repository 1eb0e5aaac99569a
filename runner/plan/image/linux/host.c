#include <sys/auxv.h>

#include <link.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "channel/image.h"
#include "runner/plan/image/linux/host.h"

#define CLAUDE_LIBRARIES HOST "/claude"

static int
note_loader(struct dl_phdr_info *object, size_t size, void *path)
{
	(void)size;
	if (object->dlpi_addr == getauxval(AT_BASE))
		*(const char **)path = object->dlpi_name;
	return 0;
}

/* Returns the dynamic loader's path, as programs name it. */
static const char *
loader(void)
{
	const char *path = "";

	dl_iterate_phdr(note_loader, &path);
	if (*path != '/')
		die("environments need a claude-safe that is linked dynamically");
	return path;
}

static void
show_as(struct plan *plan, const char *inside, const char *path)
{
	AUTO_FREE char *real = path_resolve(path);

	strings_add_once(&plan->tools, real);
	steps_add(&plan->request.view, VIEW_READ, inside, real);
}

/*
 * Exposes a program's libraries in a folder. Returns false for a script. The
 * loader lists them as "NAME => PATH (ADDRESS)".
 */
static bool
show_libraries(struct plan *plan, const char *program, const char *folder)
{
	const struct run_options bare = { .environment = WORDS(NULL),
		.folder = "/",
		.no_input = true,
		.quiet = true };
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_FREE char *listing = NULL;

	if (capture(WORDS(loader(), "--list", program), &bare, &listing, NULL))
		return false;
	strings_split(&lines, listing, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		char *arrow = strstr(lines.items[i], " => /");
		char *end = strrchr(lines.items[i], '(');

		if (arrow == NULL || end == NULL)
			continue;
		*arrow = *end = '\0';

		AUTO_FREE char *inside =
		    path_join(folder, path_name(trim(lines.items[i])));

		show_as(plan, inside, trim(arrow + strlen(" => ")));
	}
	return true;
}

/* The connector needs no library that init does not. */
void
host_show_helpers(struct plan *plan)
{
	AUTO_FREE char *init = helper_path("init");

	show_as(plan, HOST_LOADER, loader());
	show_as(plan, HOST_HELPERS, helper_folder());
	if (!show_libraries(plan, init, HOST_LIBRARIES))
		die("cannot list the libraries of %s", init);
	request_set(&plan->request, SET_IMAGE, "yes");
}

/*
 * Claude cannot be started through the loader as our helpers are: it runs
 * /proc/self/exe again, for ripgrep among others. musl takes the names of
 * glibc's parts to mean itself, so the search path does not mislead it.
 */
void
host_show_libc(struct plan *plan, const struct image *image)
{
	if (plan->claude == NULL || image_has(image, loader()) ||
	    !show_libraries(plan, plan->claude, CLAUDE_LIBRARIES))
		return;

	const char *before = request_getenv(&plan->request, "LD_LIBRARY_PATH");
	AUTO_FREE char *path = words_join(WORDS(CLAUDE_LIBRARIES, before), ":");

	show_as(plan, loader(), loader());
	request_setenv(&plan->request, "LD_LIBRARY_PATH", path);
}
