/* Finding what changed in a folder, where the kernel only says that it did. */
#pragma once

#include <sys/stat.h>

#include "access/watch/changes.h"

/*
 * Brings a table of the folder's names and their inodes up to date. Adds what
 * came or went to `changes', unless that is NULL.
 */
int listing_update(struct table *, int dir, const char *path, struct changes *);

/* Whether a new file's fate depends on what is yet to be written to it. */
bool content_matters(const char *name, const struct stat *);
