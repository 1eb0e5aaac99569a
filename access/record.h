/* What has been granted and denied: the state file access.json. */
#pragma once

#include <sys/stat.h>

#include <jansson.h>

#include "access/denials.h"

#define AUTO_RECORD __attribute__((cleanup(record_free)))
#define NO_RECORD          \
	{                  \
		.lock = -1 \
	}

enum grant_kind {
	GRANT_WRITE,
	GRANT_READ,
	GRANT_TOOL, /* read-only, made by the launcher, and never a project */
};

enum grant_phase {
	PHASE_GRANTING,
	PHASE_DONE,
	PHASE_REVOKING,
	PHASES
};

struct grant {
	char *path;
	enum grant_kind kind;
	enum grant_phase phase;
	ino_t folder; /* its inode; 0 for a file, which editors replace */
	/* When a sweep of all of it began, and a hash of the rules then. */
	time_t settled;
	uint32_t basis;
};

/* A grant for one session: see loans.h. Several may have one path. */
struct loan {
	struct grant grant;
	char *session;
};

struct loans {
	struct loan *items;
	size_t count;
};

struct record {
	struct grant *grants; /* sorted by path */
	size_t count;
	struct loans loans;
	struct denials denials;
	json_t *originals; /* see struct originals */
	json_t *loaded;
	struct stat file;
	int lock;
};

/* Both replace what the record held. The second keeps others from editing. */
void record_load(struct record *);
void record_edit(struct record *);
/* Saves an edit, if it changed anything, and lets others edit again. */
void record_commit(struct record *);
int record_try_commit(struct record *);
bool record_outdated(const struct record *);
void record_free(struct record *);

struct grant *record_grant(const struct record *, const char *path);
void record_put_grant(struct record *, const struct grant *);
void record_drop_grant(struct record *, const char *path);

void loans_add(struct loans *, const struct grant *, const char *session);
/* The widest one in force for this very path, or NULL. */
const struct grant *loans_at(const struct loans *, const char *path);
/* Drops the one with the same path and session. */
void loans_drop(struct loans *, const struct loan *);
void loans_free(struct loans *);
