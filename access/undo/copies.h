/*
 * The saved contents: plain files, each named by a number and never changed. A
 * link's copy holds its target. Failure is -1 or NULL, with errno.
 */
#pragma once

#include "access/undo/versions.h"

/* `backup' is the descriptor of a project's backup. These are safe in threads.
 */

/* Both return the size of the new copy. */
off_t copy_add(int backup, uint64_t number, int from, off_t size);
off_t copy_add_text(int backup, uint64_t number, const char *);

/* EIO if the copy is not whole, as after a power cut. */
int copy_open(int backup, const struct version *);
char *copy_read(int backup, const struct version *, size_t limit);
bool copy_exists(int backup, uint64_t number);
/* Whether the open file holds the same bytes as the copy. */
bool copy_equals(int backup, const struct version *, int fd);

/* Removes the copies that no version has. */
void copies_sweep(int backup, const struct versions *);
/* The size of all the copies that the versions have. */
uint64_t copies_size(const struct versions *);
