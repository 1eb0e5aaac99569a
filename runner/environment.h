/* Which of your variables a session gets. */
#pragma once

#include <stdbool.h>

/* It leads to an agent that acts as you. No option lets these through. */
bool variable_is_agent(const char *name);
/* `is_set' tells which cloud provider has been chosen. */
bool variable_is_allowed(const char *name, bool (*is_set)(const char *));
