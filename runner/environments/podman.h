/*
 * podman makes the user namespace in which an image's owners have their ids,
 * and fetches and unpacks images. Its storage lasts for one command.
 */
#pragma once

#include "base/run.h"
#include "runner/environments/image_store.h"

struct podman {
	const struct folder *store;
	int caller; /* waiting ends, with a refusal, when this hangs up */
	struct folder scratch; /* podman's storage; its fd starts as -1 */
	struct strings environment;
	char *namespace; /* a path by which the runner can enter it, or NULL */
};

/* The namespace stays when children_end() has ended podman's processes. */
void podman_begin(struct podman *, const char *const *variables);
/* Returns the image's variables, one to a line. `tarball' may be -1. */
NEVER_NULL char *podman_unpack(
    const struct podman *, const char *origin, int tarball, const char *to);
/* Ends podman's processes, and removes the image store's rubbish. */
void podman_clear_up(struct podman *);

/* Runs a program of the host's as root in the namespace. Returns its output. */
NEVER_NULL char *namespace_run(const struct podman *, const char *const *argv);
