#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "policy/leads.h"

#define LINKS_MAX 40

struct trace {
	struct table *leads;
	const char *top;
	struct strings *fresh;
	unsigned links;
};

static bool
enter(const struct trace *trace, const char *path, enum lead lead)
{
	if (!path_below(path, trace->top) ||
	    table_get(trace->leads, path) >= lead)
		return false;
	table_set(trace->leads, path, lead);
	return true;
}

/* Resolves the path as the kernel would, from the resolved folder `from'. */
static char *
follow(struct trace *trace, const char *from, const char *path)
{
	AUTO_STRINGS struct strings names = { 0 };
	char *at = xstrdup(*path == '/' ? "/" : from);

	strings_split(&names, path, "/");
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		AUTO_FREE char *folder = at;
		AUTO_FREE char *next = equal(name, "..")
		    ? path_parent(folder)
		    : path_join(folder, equal(name, ".") ? "" : name);
		AUTO_FREE char *target = read_link(AT_FDCWD, next);

		if (enter(trace, next, LEAD_WAY) && target != NULL)
			strings_add(trace->fresh, next);
		at = target != NULL && trace->links++ < LINKS_MAX
		    ? follow(trace, folder, target)
		    : xstrdup(next);
	}
	return at;
}

static void
enter_all(struct trace *trace, const struct strings *paths, enum lead lead)
{
	for (size_t i = 0; i < paths->count; i++) {
		trace->links = 0;

		AUTO_FREE char *end = follow(trace, "/", paths->items[i]);

		if (enter(trace, end, lead))
			strings_add(trace->fresh, end);
	}
}

void
leads_enter(struct table *table, const struct leads *leads, const char *top,
    struct strings *fresh)
{
	struct trace trace = { table, top, fresh, 0 };

	enter_all(&trace, &leads->paths, LEAD_END);
	enter_all(&trace, &leads->files, LEAD_FILE);
}

void
leads_free(struct leads *leads)
{
	strings_free(&leads->paths);
	strings_free(&leads->files);
}
