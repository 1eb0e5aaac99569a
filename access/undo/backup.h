/*
 * A project's backup: the folder undo/HASH in the state folder, with the list,
 * the copies and the timeline. Whoever has it open holds its lock. Take that
 * before the lock of a tree.
 */
#pragma once

#include "access/undo/timeline.h"
#include "access/undo/versions.h"

#define BACKUP_DAYS 90
#define AUTO_BACKUP __attribute__((cleanup(backup_close)))
#define NO_BACKUP        \
	{                \
		.fd = -1 \
	}

struct backup {
	char *project, *path;
	int fd;
	struct timeline timeline;
	struct versions list; /* empty until backup_load() */
	struct strings paths; /* of the versions that were added since */
	bool changed;	      /* the list has to be written */
	bool dropped;	      /* it has lost versions, so copies may go too */
};

/* These return false, having said why. The first makes a missing backup. */
bool backup_open(struct backup *, const char *project);
bool backup_load(struct backup *);
/* Writes the list, without the versions that no event needs. */
bool backup_commit(struct backup *);
/* After a failure: goes back to the list on the disk, and frees the space. */
void backup_abandon(struct backup *);
/* Before printing, since a pager may keep us waiting. Copies may then vanish.
 */
void backup_unlock(const struct backup *);
void backup_close(struct backup *);

/* Forgets the oldest events until the backup is within both limits. */
void backup_prune(struct backup *, uint64_t events_max, uint64_t total_max);

/* A version's path, and back. The result of the first points into its input. */
NEVER_NULL const char *backup_name(const struct backup *, const char *path);
NEVER_NULL char *backup_place(const struct backup *, const char *name);

NEVER_NULL char *backups_folder(void);
NEVER_NULL char *backup_path(const char *project);
/* Adds the projects that have a backup. */
void backups_list(struct strings *projects);
/* False, having said why, if it fails. */
bool backup_delete(const char *project);
/* Deletes the backups in which nothing has happened for BACKUP_DAYS. */
void backups_expire(void);
