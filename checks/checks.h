/* One table of checks, for the installer, the launcher and the audit. */
#pragma once

#include "checks/finding.h"
#include "policy/options.h"

enum checker {
	INSTALLER = 1 << 0,
	LAUNCHER = 1 << 1, /* these run no program but csrutil */
	AUDIT = 1 << 2,
	ONCE = 1 << 3 /* no wall depends on these, so one launch tells you */
};

struct check {
	const char *id;	   /* stable: scripts depend on it */
	const char *group; /* host, account or policy */
	unsigned checkers;
	struct walls about;
	struct finding (*look)(void); /* NULL on another platform */
};

/* Ends with a NULL id. */
extern const struct check checks[];

bool check_applies(const struct check *, enum checker, const struct walls *);

/* Prints every problem, and goes on. */
void checks_at_install(void);
/*
 * Prints the problems that can be fixed, or if `strict' all of them. Dies on a
 * failure, or if `strict' on a warning.
 */
void checks_at_launch(const struct walls *, bool strict);
/* Prints the problems of ONCE that no launch has printed before. */
void checks_once(const struct walls *);
