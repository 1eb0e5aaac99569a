/* The two accounts: you, and your runner. */
#pragma once

#include <sys/types.h>

#include <stdbool.h>

#include "base/memory.h"

/* The runner's comment in the user database says whose it is. */
#define RUNNER_COMMENT "claude-safe runner of uid %u"
#define SETUP_FOLDER LOCALSTATEDIR "/lib/claude-safe"

struct person {
	uid_t uid;
	gid_t gid;
	mode_t umask;
	const char *name;
	const char *home;   /* $HOME, with links resolved */
	const char *config; /* ~/.config/claude-safe */
	const char *state;  /* ~/.local/state/claude-safe */
	const char *store;  /* the homes of sessions without the account */
};

struct runner {
	uid_t uid;
	gid_t gid;
	const char *name;
	const char *home;
	/*
	 * Its ids before an upgrade, which files may still name; or the same.
	 */
	uid_t former_uid;
	gid_t former_gid;
};

/* When root runs us through sudo, this is the person who typed it. */
NEVER_NULL const struct person *you(void);
/* Gives up root for good in that case, and does nothing otherwise. */
void become_you(void);
/* The part of that which undoes what sudo did to HOME, USER and LOGNAME. */
void set_your_variables(void);

bool group_is_yours_alone(gid_t);

/* The installer's record for you: a state file that only root can write. */
NEVER_NULL char *setup_record_path(void);

/* NULL until the installer has made it. */
const struct runner *find_runner(void);
/* Dies, naming the installer, if there is none. */
NEVER_NULL const struct runner *runner(void);
