/*
 * Your side of the runner's images: each call asks libexec/environment, and
 * exits if that fails. What is read from an image is hostile.
 */
#pragma once

#include <jansson.h>

#include "channel/image.h"
#include "channel/sudo.h"

struct image {
	char *tree; /* its path, which only the runner can follow */
	int hold;   /* the tree stays for as long as this is open */
	int root;
	/* For a draft: who keeps it, and where its owners have their ids. */
	struct helper helper;
	char *namespace;
};

/* Whether the runner has ranges of its own, for the owners in an image. */
bool runner_has_subids(void);

void image_open(struct image *, const char *name);
/* These make a draft. `tarball' is -1 if podman is to fetch the origin. */
void image_create(
    struct image *, const char *name, const char *origin, int tarball);
void image_copy(struct image *, const char *name);
/* These end a draft. If `origin' is NULL, the image keeps the one it had. */
void image_save(struct image *, const char *origin);
void image_drop(struct image *);

void image_remove(const char *name);
/* An array of objects: name, size, saved, origin. */
NEVER_NULL json_t *images_list(void);

/* The lines of a file there, reached through no link. None if it is missing. */
void image_lines(const struct image *, const char *path, struct strings *);
/* Whether the path leads anywhere, with the image as the root. */
bool image_has(const struct image *, const char *path);
