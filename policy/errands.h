/* The errands that you can allow: see channel/errand.h. */
#pragma once

#include <stdbool.h>

enum errand {
	ERRAND_FETCH,
	ERRAND_PUSH,
	ERRAND_SIGN,
	ERRAND_PASTE,
	ERRANDS
};

/* Each is also the name of its option. It ends with NULL. */
extern const char *const errand_names[ERRANDS + 1];
/* ERRANDS for any other name. */
enum errand errand_named(const char *);
/* Whether fetching or pushing is allowed. */
bool errands_use_remotes(const bool allowed[ERRANDS]);

/*
 * What the monitor tells libexec/errand, in its environment: the names of those
 * that are allowed, the project, its repository, and your settings for it.
 */
#define GIVEN_ERRANDS "CLAUDE_SAFE_ALLOWED"
#define GIVEN_PROJECT "CLAUDE_SAFE_PROJECT"
#define GIVEN_REPOSITORY "CLAUDE_SAFE_REPOSITORY"
#define GIVEN_CONFIG "CLAUDE_SAFE_CONFIG"

/* It writes a byte for each use: the errand, plus this if that was not allowed.
 */
#define REPORT_REFUSED ERRANDS
