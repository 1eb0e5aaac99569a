/* What one check has found. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

/* The fix for most of what is found. */
#define REPAIR "run claude-safe-install"
#define AUTO_FINDING __attribute__((cleanup(finding_free)))

enum verdict {
	PASS,
	WARN,
	FAIL,
	NOT_RUN /* only the audit gives this */
};

struct finding {
	enum verdict verdict;
	char *message;
	char *fix; /* NULL if there is nothing that the user can do */
};

PRINTF(3)
struct finding finding(enum verdict, const char *fix, const char *, ...);
void finding_free(struct finding *);
/* Whether a check finds nothing wrong. */
bool passes(struct finding (*look)(void));
