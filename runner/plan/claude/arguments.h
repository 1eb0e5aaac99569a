/* Reading Claude's arguments as Claude will. */
#pragma once

#include "policy/options.h"

/* Whether Claude is given any of these options. */
bool arguments_have(const struct options *, const char *const *names);
/* Adds the words that follow each use of them, up to the next option. */
void arguments_values(
    const struct options *, const char *const *names, struct strings *values);
/* Whether Claude will hold a conversation on the terminal. */
bool arguments_interactive(const struct options *);
/* Dies if an option of the launcher's comes after one of Claude's words. */
void arguments_check_order(const struct options *);
/* How many of the typed words are the launcher's own, without a final "--". */
size_t arguments_ours(const struct options *);
