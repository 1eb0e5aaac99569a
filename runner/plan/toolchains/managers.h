/* Where toolchain managers keep their programs. Lists are split at blanks. */
#pragma once

#include <stdbool.h>

struct manager {
	/* Its folders: below your home, unless they are absolute. */
	const char *roots;
	/* Names one more. If `exported', the session is given it as well. */
	const char *variable;
	bool exported;
	/* Having this on the PATH is using it, wherever it is installed. */
	const char *program;
	/* Globs below a root. No credentials may lie within these. */
	const char *parts;
	/* The same, but only the one that is in use is shown. */
	const char *choices;
	/* A project's virtual environment may ask for it. */
	bool python;
	/* Variables that choose a version, passed on if it is in use. */
	const char *selectors;
	/* One more root, blanks and all, in a Mac's ~/Library. */
	const char *library;
};

/* Ends with NULL roots. */
extern const struct manager managers[];
