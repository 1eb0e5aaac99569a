/*
 * A checkout that the session makes has copies of your guarded files. One that
 * is the same as yours runs nothing that yours does not.
 */
#pragma once

#include "access/guard.h"

enum twin {
	TWIN_NONE,
	TWIN_FOLDER,	/* what it holds is yet to be compared */
	TWIN_UNWRITTEN, /* it is empty so far */
	TWIN_SAME,
};

/* With TWIN_SAME, `*text' is what it held: it may have changed since. */
enum twin twin_check(struct guards *, const struct suspect *, char **text);
