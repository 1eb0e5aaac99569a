/* Which of your variables a session gets. */
#pragma once

#include <stdbool.h>

#include "runner/plan/plan.h"

/* Each names a file of certificate authorities. The list ends in NULL. */
extern const char *const authority_variables[];

/* Returns the NAME of NAME=VALUE. */
NEVER_NULL char *variable_name(const char *);

/*
 * Whether it leads to an agent that acts as you. No option lets those through.
 */
bool variable_is_agent(const char *name);
/* Whether a session can get it without --pass-env. */
bool variable_is_listed(const char *name);
/* The same, but a cloud's variables count only if Claude uses that cloud. */
bool variable_is_allowed(const char *name);

void plan_environment(struct plan *);
/* Exposes the file or folder that a variable names, if any, read-only. */
void variable_expose(struct plan *, const char *variable);
