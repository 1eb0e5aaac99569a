/*
 * The runner's images on disk. Each is a folder .ID that holds `root' and
 * `about.json', and is never changed once a link NAME leads to it. A folder
 * that has no link, and that nobody has locked, is rubbish.
 */
#pragma once

#include "base/text.h"

struct folder {
	char *path;
	int fd; /* holds a shared lock */
};

/* Tells the caller why, and exits. In helper_main.c. */
PRINTF(1) _Noreturn void refuse(const char *, ...);

void image_store_open(void);
void image_store_names(struct strings *);
bool image_store_has(const char *name);
struct folder image_store_find(const char *name);
struct folder image_store_new(void);
/* Moves the name from one folder to another, at once. Either may be NULL. */
void image_store_move(
    const char *name, const struct folder *from, const struct folder *to);
/* Gives the paths of the rubbish, which stays locked until we exit. */
void image_store_rubbish(struct strings *);
