/* What has been granted and denied: the state file access.json. */
#pragma once

#include <sys/stat.h>

#include <jansson.h>

#include "access/record/denials.h"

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
	/* When its last whole pass began, and a hash of the rules then. */
	time_t reconciled;
	uint32_t basis;
};

/* A grant for one session: see session_grants.h. Several may share a path. */
struct session_grant {
	struct grant grant;
	char *session;
};

struct session_grants {
	struct session_grant *items;
	size_t count;
};

struct record {
	struct grant *grants; /* sorted by path */
	size_t count;
	struct session_grants session_grants;
	struct denials denials;
	json_t *originals; /* see struct originals */
	json_t *loaded;
	struct stat file;
	int lock;
	char *damage; /* why the last load failed, or NULL */
};

/*
 * Replaces what the record held. If the file is damaged, this sets `damage'
 * instead and returns false; no edit is then saved, and no pass runs.
 */
bool record_load(struct record *);
/* Loads the record, and keeps other processes from editing it. */
void record_edit(struct record *);
/*
 * These save an edit, if it changed anything, and let others edit again. On
 * failure the first says why; the second returns -1 with errno.
 */
bool record_commit(struct record *);
int record_try_commit(struct record *);
bool record_outdated(const struct record *);
void record_free(struct record *);

struct grant *record_grant(const struct record *, const char *path);
void record_put_grant(struct record *, const struct grant *);
void record_drop_grant(struct record *, const char *path);

/* False once a granted folder has been moved, deleted or replaced. */
bool grant_present(const struct grant *);
/* The nearest project at or above the path, or NULL. */
const struct grant *project_at(const struct record *, const char *path);

void session_grants_add(
    struct session_grants *, const struct grant *, const char *session);
/* The widest one in force for this very path, or NULL. */
const struct grant *session_grants_at(
    const struct session_grants *, const char *path);
/* Drops the one with the same path and session. */
void session_grants_drop(struct session_grants *, const struct session_grant *);
void session_grants_free(struct session_grants *);
