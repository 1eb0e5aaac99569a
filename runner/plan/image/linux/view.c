/* A session's view, with an image as its system. */
#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/plan/image/linux/contents.h"
#include "runner/plan/image/linux/host.h"
#include "runner/plan/image/view.h"
#include "runner/plan/system.h"

/* The whole image, for links to lead into: a link costs less than a mount. */
#define WHOLE "/.image"
#define STEPS_MAX 2500

void
plan_image(struct plan *plan)
{
	plan->image = xcalloc(1, sizeof(*plan->image));
	image_open(plan->image, plan->options.env);
	image_variables(plan->image, &plan->request);
	host_show_helpers(plan);
}

enum claim {
	FREE,
	SHARED, /* a step lies below it */
	TAKEN
};

static enum claim
claim_on(const struct steps *view, size_t count, const char *path)
{
	enum claim claim = FREE;

	if (words_have(WORDS("/proc", "/dev", "/.mask", HOST), path))
		return TAKEN;
	for (size_t i = 0; i < count; i++) {
		if (equal(view->items[i].path, path))
			return TAKEN;
		if (path_below(view->items[i].path, path))
			claim = SHARED;
	}
	return claim;
}

static void
add_entry(const struct image *image, struct steps *view, int folder,
    const char *path, bool is_folder)
{
	AUTO_FREE char *target = read_link(folder, path_name(path));
	AUTO_FREE char *source = format("%s%s", image->tree, path);
	AUTO_FREE char *within = format(WHOLE "%s", path);

	if (is_folder && !path_below(path, "/etc"))
		steps_add(view, VIEW_READ, path, source);
	else
		steps_add(
		    view, VIEW_LINK, path, target != NULL ? target : within);
	if (view->count > STEPS_MAX)
		die("the image has too many files beside %s", path);
}

/*
 * bubblewrap follows links on both sides of a mount. So only real folders are
 * mounted, and a link is left out if one of the first `count' steps would have
 * to pass through it.
 */
static void
fill(const struct image *image, struct steps *view, size_t count,
    const char *path)
{
	AUTO_CLOSE int folder =
	    open_beneath(image->root, path + 1, O_RDONLY | O_DIRECTORY);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (folder == -1 || list_folder(folder, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *entry = path_join(path, names.items[i]);
		const enum claim claim = claim_on(view, count, entry);

		if (claim == SHARED)
			fill(image, view, count, entry);
		else if (claim == FREE &&
		    fstatat(folder, names.items[i], &st, AT_SYMLINK_NOFOLLOW) ==
			0)
			add_entry(
			    image, view, folder, entry, S_ISDIR(st.st_mode));
	}
}

/*
 * The runner's line goes first, since the image may have given its id to
 * another.
 */
static void
add_account(
    const struct image *image, struct steps *view, const char *path, char *line)
{
	AUTO_STRINGS struct strings lines = { 0 };

	strings_take(&lines, line);
	image_lines(image, path + 1, &lines);
	strings_add(&lines, "");

	AUTO_FREE char *text = strings_join(&lines, "\n");

	steps_add(view, VIEW_DATA, path, text);
}

static void
add_etc(struct plan *plan)
{
	const struct image *image = plan->image;
	struct steps *view = &plan->request.view;
	const struct runner *me = runner();

	add_account(image, view, "/etc/passwd", passwd_entry(plan));
	add_account(
	    image, view, "/etc/group", format("%s:x:%u:", me->name, me->gid));
	for (const char *const *path =
		 WORDS("/etc/hosts", "/etc/resolv.conf", "/etc/localtime");
	     *path != NULL; path++) {
		AUTO_FREE char *real = realpath(*path, NULL);

		if (real != NULL)
			steps_add(view, VIEW_READ, *path, real);
	}
	/* Claude's managed settings are the host's and ours alone. */
	steps_add(view, VIEW_EMPTY, "/etc/claude-code", NULL);
}

void
plan_image_view(struct plan *plan)
{
	const struct image *image = plan->image;
	struct request *request = &plan->request;

	if (plan->options.bash)
		strings_put(&request->argv, 0, xstrdup(image_shell(image)));
	host_show_libc(plan, image);
	add_etc(plan);
	steps_add(&request->view, VIEW_READ, WHOLE, image->tree);
	fill(image, &request->view, request->view.count, "/");
}
