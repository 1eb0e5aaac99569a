/* Copying a file's bytes, by a reflink where the filesystem has them. */
#pragma once

#include <sys/types.h>

/* These fail with -1 and errno. `from' is open for reading, at its start. */

/* Fills an empty file. `size' is what `from' had; the copy may end there. */
int copy_bytes(int from, int to, off_t size);
/* Makes a new private file, and returns its size. */
off_t copy_to_name(int from, int dir, const char *name, off_t size);
/* Waits until what has been written to this volume is on the disk. */
int flush_volume(int fd);
