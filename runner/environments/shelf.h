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

void shelf_open(void);
void shelf_names(struct strings *);
bool shelf_has(const char *name);
struct folder shelf_find(const char *name);
struct folder shelf_new(void);
/* Moves the name from one folder to another, at once. Either may be NULL. */
void shelf_move(
    const char *name, const struct folder *from, const struct folder *to);
/* Gives the paths of the rubbish, which stays locked until we exit. */
void shelf_rubbish(struct strings *);
