/* Reading the folders of a large tree as cheaply as the platform allows. */
#pragma once

#include <sys/stat.h>

#include "base/text.h"

/* Lists a folder by its handle. Names that may be folders go to `folders'. */
int contents_list(int fd, struct strings *folders, struct strings *others);

/*
 * handle_at() for a folder that is about to be listed. Unlike that, it may
 * set off an automount.
 */
int contents_handle_at(int dir, const char *name, int *fd, struct stat *);
