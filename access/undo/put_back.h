/* Making one saved version again, in a folder of the project. */
#pragma once

#include "access/judge/judge.h"
#include "access/undo/versions.h"

struct destination {
	const struct judge *judge;
	char *project;
	const struct node *folder;
	const char *name, *draft;
	const struct ruling *ruling; /* for what is to come */
	bool granted_by_name, replaces;
	int backup;
};

/* Failure is -1, with errno. */

/* A file, link or FIFO. It replaces any that is there, in one step. */
int put_file(const struct destination *, const struct version *);
/* An empty, private folder. */
int put_folder(const struct destination *, const struct version *);
int put_folder_mode(const struct node *, const struct version *);
