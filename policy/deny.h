/* The deny list in force: the system's, yours and the project's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/memory.h"

#define DENY_LIST "deny-paths.conf"

enum rule_kind {
	RULE_DENY,
	RULE_GUARD,
	RULE_BASH
};

/* An included file has the origin of the list that names it. */
enum rule_origin {
	FROM_SYSTEM,
	FROM_USER,
	FROM_PROJECT
};

/* Where a pattern starts. */
enum rule_anchor {
	AT_ANY_DEPTH,
	AT_PROJECT,
	AT_HOME,
	AT_ROOT
};

struct rule {
	enum rule_kind kind;
	enum rule_origin origin;
	const char *file;
	unsigned line;
	const char *text; /* cleaned; the same rule always has the same text */
	enum rule_anchor anchor;
	const char *pattern; /* below the anchor; or the command */
	bool exception;	     /* "!" */
	bool folder_only;    /* a final "/" */
	unsigned list;	     /* an exception cancels within its list only */
};

struct policy;

/* Where git keeps refs and their logs: patterns for any depth, then NULL. */
extern const char *const git_ref_patterns[];

/*
 * `project' is a resolved path, or NULL. Dies with file, line and cause.
 * policy/deny_load.h has the other ways to load.
 */
NEVER_NULL struct policy *policy_load(const char *project);
void policy_free(struct policy *);
/* The same, but read only once, so that a session keeps what it began with. */
NEVER_NULL const struct policy *policy_kept(const char *project);

/*
 * The rule of this kind that matches a resolved, absolute path, or NULL. The
 * folders above it are not judged: a walker has done that. Where several
 * lists match, the system's rule is returned first. ASCII case is ignored.
 * A RULE_DENY also matches the copies that editors make of what it denies.
 * Safe in threads.
 */
const struct rule *policy_match(
    const struct policy *, enum rule_kind, const char *path, bool is_folder);

/* The RULE_GUARD whose pattern leads through this folder, or NULL. */
const struct rule *policy_guards_below(const struct policy *, const char *path);

/* The RULE_DENY with this text that is not a "!", or NULL. */
const struct rule *policy_find(const struct policy *, const char *text);

/* Every rule in order, list by list. NULL past the last. */
const struct rule *policy_rule(const struct policy *, size_t index);
