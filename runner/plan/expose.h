/*
 * Exposing files of yours to a session, read-only. The way to them may lead
 * through a project, where a session can have left any link it likes.
 */
#pragma once

#include "runner/plan/plan.h"

#define AUTO_TRAIL __attribute__((cleanup(trail_free)))
/* The format of the message for a trail: what was named, and where it leads. */
#define PLANTED_LINK \
	"%s leads through a link that a session could have made; if you mean %s, name that"

/* Where a path leads, and by which links. It starts as { 0 }. */
struct trail {
	char *real;
	struct strings links;
	bool planted; /* one of the links lies in a project */
	bool strayed; /* a link in a project led out of that project */
};

/* False, with errno, if an absolute path leads nowhere. */
bool trail_follow(struct trail *, const struct plan *, const char *path);
void trail_free(struct trail *);

/* A file's text; NULL if it is missing, or a link on the way is a project's. */
char *read_unplanted(const struct plan *, const char *path, size_t limit);
/* The path with your home in place of a leading ~ or $HOME. */
NEVER_NULL char *expand_home(const char *path);

/* The folder, granted or in a session's use, that holds a resolved path, or
 * NULL. */
const char *project_holding(const struct plan *, const char *real);

/*
 * Exposes what the path leads to, and the links on the way. Returns false, and
 * exposes nothing, if it is missing, personal or denied, or if its trail
 * strays.
 */
bool expose_readonly(struct plan *, const char *path);
/*
 * Hides a resolved path within what is exposed if it is denied. True if it did.
 */
bool expose_hides(struct plan *, const char *real, bool is_folder);
/* Puts the links of a trail in the view, but not what they lead to. */
void expose_links(struct plan *, const struct trail *);

/* Has init check those mounts whose source a session could swap for a link. */
void plan_expected(struct plan *);

/* What matches a glob(3) pattern below a folder, whose name is no pattern. */
void find_below(struct strings *, const char *folder, const char *pattern);
