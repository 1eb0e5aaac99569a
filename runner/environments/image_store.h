/*
 * The runner's images on disk. Each is a folder .ID that holds `root' and
 * `about.json', and is never changed once a link NAME leads to it. A folder
 * that has no link, and that nobody has locked, is rubbish.
 */
#pragma once

#include "base/text.h"

struct folder {
	char *path;
	int fd; /* an image's holds a shared lock */
};

/* Tells the caller why its request failed, and exits. It is in main.c. */
PRINTF(1) _Noreturn void refuse(const char *, ...);

void image_store_open(struct folder *store);
void image_store_names(const struct folder *store, struct strings *);
bool image_store_has(const struct folder *store, const char *name);
struct folder image_store_find(const struct folder *store, const char *name);
struct folder image_store_new(const struct folder *store);
/* Moves the name from one folder to another, at once. Either may be NULL. */
void image_store_move(const struct folder *store, const char *name,
    const struct folder *from, const struct folder *to);
/* Gives the paths of the rubbish, which stays locked until we exit. */
void image_store_rubbish(const struct folder *store, struct strings *);
