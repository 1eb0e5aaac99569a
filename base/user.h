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
	 * Its ids before an upgrade moved it, which files may still name. If it
	 * was never moved, these are its present ids.
	 */
	uid_t former_uid;
	gid_t former_gid;
};

/* When root runs us through sudo, this is the person who typed it. */
NEVER_NULL const struct person *you(void);
/*
 * If sudo started us, this gives up root for good. Otherwise it does nothing.
 */
void become_you(void);
/* Sets HOME, USER and LOGNAME to yours, since sudo has changed them. */
void set_your_variables(void);

bool group_is_yours_alone(gid_t);

/* The installer's record for you: a state file that only root can write. */
NEVER_NULL char *setup_record_path(void);

/* Your runner, or NULL if the installer has not made it yet. */
const struct runner *find_runner(void);
/* The same, but if there is none it dies and tells you to run the installer. */
NEVER_NULL const struct runner *runner(void);
