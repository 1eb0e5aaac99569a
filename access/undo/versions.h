/*
 * The list of a project's saves. A save that finds a change gets the next
 * number. Each version of a path has one line, with the saves that found it so.
 */
#pragma once

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

/* These bits are stored. */
enum mark {
	MARK_DENIED = 1,
	MARK_HELD = 2,
	MARK_YOURS = 4, /* you wrote it while a session ran */
	/* Why a file's content, or what is in a folder, was not saved. */
	MARK_LEFT_OUT = 8,
	MARK_TOO_LARGE = 16,
	MARK_NO_ROOM = 32,
	MARK_UNREADABLE = 64,
	MARKS_UNSAVED = 120,
	MARK_SECRET = 128, /* it is denied for what it holds */
	MARK_CLOSED = 256, /* no session can write it, or in it */
};

struct version {
	const char *path; /* relative to the project, unless it lies outside */
	uint64_t copy;	  /* its content: see copies.h. Equal for equal bytes */
	uint64_t stamp;	  /* while the file has this, it is unchanged; or 0 */
	uint64_t inode;	  /* for a file, mixed with its time of birth */
	int64_t size, mtime;
	uint32_t from, until; /* the first save with it, and without it; or 0 */
	uint32_t group;
	uint16_t mode; /* with the kind of file, and without our ACL entries */
	uint16_t marks : 15;
	bool seen : 1; /* by the save that is being made */
};

struct versions {
	struct version *items; /* by path, and then by age */
	size_t count;
	uint32_t save;	    /* the number of the latest */
	uint64_t last_copy; /* the highest number that a copy has had */
	time_t written;
	char *text; /* the paths point into this */
};

/* All the versions of one path, oldest first. */
struct history {
	struct version *items;
	size_t count;
};

/* A missing list is an empty one. EILSEQ if it is damaged, or too new. */
int versions_load(struct versions *, int folder);
int versions_write(const struct versions *, int folder);
/* Takes over the array. The versions' paths have to outlive the list. */
void versions_add(struct versions *, struct version *, size_t count);
void versions_free(struct versions *);

struct history history_of(const struct versions *, const char *path);
/* Goes through the paths in order. `*at' starts as 0, or as versions_find(). */
bool history_next(const struct versions *, size_t *at, struct history *);
/* Where this path is in the list, or would be. */
size_t versions_find(const struct versions *, const char *path);
/* NULL if that save found nothing at the path. */
struct version *version_at(struct history, uint32_t save);

/* These take NULL, which stands for no file. */
bool version_is_folder(const struct version *);
bool version_has(const struct version *, unsigned any_of_marks);
bool version_is_saved(const struct version *);
bool same_content(const struct version *, const struct version *);
/* The same content, and the same mode. */
bool same_version(const struct version *, const struct version *);
