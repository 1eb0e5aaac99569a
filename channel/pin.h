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
