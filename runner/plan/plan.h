/*
 * A launch, as data. Each feature fills in its part, and none changes anything.
 * runner/launcher/make_plan.c calls them in turn.
 */
#pragma once

#include "access/record/record.h"
#include "channel/request.h"
#include "policy/options.h"

#define DEFAULT_API "https://api.anthropic.com"

struct network_plan {
	bool walled;
	struct strings needed; /* the rules that Claude itself needs */
	struct strings rules;  /* those, and the ones from the options */
	struct strings files;  /* whitelists */
	struct strings forwarded, published;
	struct strings settings; /* for the proxy alone: keys are among them */
};

struct plan {
	struct options options;
	struct walls walls;
	char *project;	       /* NULL with --no-project */
	char *repository;      /* the project's, if it lies outside; or NULL */
	char *git_folder;      /* its .git, or that repository; or NULL */
	char *switch_file;     /* in the store: see git/session/errands.h */
	bool signs_by_default; /* by your git settings */
	bool writable;
	char *claude;	      /* resolved; may be NULL with --bash */
	char *store;	      /* the runner's home, or yours for --no-account */
	char *home;	      /* the session's, relative to the store */
	struct strings trees; /* granted, and looked after while it runs */
	struct strings tools; /* what the runner has to be able to read */
	struct session_grants session_grants; /* for --allow and --ro-allow */
	struct install *installs;	      /* your toolchain managers */
	size_t install_count;
	struct image *image; /* for --env; held until the monitor is gone */
	char *note;	     /* the path of the step that holds Claude's note */
	struct strings conversations; /* transcripts of yours to copy in */
	struct strings own_tries;     /* see claude/own_tries.h */
	struct request request;
	struct network_plan network;
};

/* Whether the view can put a file where the host has none, or another. */
bool plan_mounts(const struct plan *);
/*
 * Without mounts, gives the session a read-only file in its temporary folder.
 */
NEVER_NULL char *plan_scratch_file(
    struct plan *, const char *name, const char *text);
/* Shows a path of the host read-only, if it exists, under both its names. */
void plan_show(struct plan *, const char *path);
/* The step that decides what the session finds at the path, or NULL. */
const struct step *plan_step_at(const struct plan *, const char *path);
/* Whether the view already holds the host's path. */
bool plan_shows(const struct plan *, const char *path);
/* Whether the path is in one of the trees. */
bool plan_holds(const struct plan *, const char *path);
/*
 * Drops the steps of this kind below a folder that is about to be mounted
 * whole.
 */
void plan_uncover(struct plan *, enum view_kind, const char *folder);
/* Turns the steps at a path into an empty folder. False if there are none. */
bool plan_make_empty(struct plan *, const char *path);
/* Adds a granted tree, writable or not. */
void plan_tree(struct plan *, const char *path, bool writable);
/* A path in the session's home. */
NEVER_NULL char *plan_home_path(const struct plan *, const char *name);
/* Adds a step of the store for a path in the session's home. */
void plan_home_step(
    struct plan *, enum store_kind, const char *name, const char *value);
/* Puts a file in the session's home, in place of what was there. */
void plan_home_file(struct plan *, const char *name, const char *text);
