/* A planned change to one text file. */
#pragma once

#include <sys/types.h>

#include <stdbool.h>

enum sync_mode {
	SYNC_WRITE,
	SYNC_DRY_RUN,
	SYNC_CHECK
};

/* Owns its strings. */
struct change {
	char *path;   /* as the user knows it */
	char *target; /* with links resolved */
	char *before; /* NULL if the file is missing */
	char *after;  /* NULL to remove it */
	mode_t mode;
};

bool change_needed(const struct change *);
/* Dies if the file is read-only, which rename(2) would not notice. */
void change_check_writable(const struct change *);
/* A unified diff without context: the other lines may hold keys. */
void change_print(const struct change *);
/* Atomic, and follows no link. -1 with errno. */
int change_apply(const struct change *);
void change_free(struct change *);
