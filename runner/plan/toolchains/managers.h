/* Where toolchain managers keep their programs. Lists are split at blanks. */
#pragma once

#include <stdbool.h>

struct manager {
	/* Its folders: below your home, unless they are absolute. */
	const char *roots;
	/*
	 * A variable that names one more root. If `exported', the session gets
	 * it too.
	 */
	const char *variable;
	bool exported;
	/*
	 * If this program is on the PATH, the manager counts as being in use.
	 */
	const char *program;
	/*
	 * Globs for what is exposed of a root. No credentials may lie within
	 * these.
	 */
	const char *parts;
	/* Globs for its versions, of which only the one in use is exposed. */
	const char *choices;
	/*
	 * Whether a project's virtual environment may use one of its Pythons.
	 */
	bool python;
	/* Variables that choose a version, passed on if it is in use. */
	const char *selectors;
	/* One more root, in a Mac's ~/Library. It is not split at blanks. */
	const char *library;
};

/* Ends with NULL roots. */
extern const struct manager managers[];
