/* The words of a MSG_PIN: the mounts that protect single paths in a view. */
#pragma once

/* Beside a config: the copy that sessions use. See git/config_copy.h. */
#define GIT_SESSION_CONFIG "config.session"

/* What a view has to do about a path. */
enum pin {
	PIN_LIFT,  /* take its stand-in away */
	PIN_HOLD,  /* keep it in place */
	PIN_READ,  /* and read-only */
	PIN_COVER, /* keep it in place, and show a stand-in if it is a file */
	PIN_MASK,  /* the same, and hide whatever it is, since no ACL does */
	PINS
};

/*
 * Landlock cannot be widened, so a folder that is opened while a session runs
 * is mounted below this one, which has a rule from the start. Its real path
 * gets a link to there.
 */
#define OPENED "/.opened"

/*
 * The words of a MSG_MOUNT, which opens such a folder. Its pins follow them. It
 * comes with a socket, which gets MOUNTED or else what went wrong.
 */
enum {
	MOUNT_PATH,
	MOUNT_FILE, /* as from file_number() */
	MOUNT_WRITABLE,
	MOUNT_WORDS
};
#define MOUNTED "mounted"
