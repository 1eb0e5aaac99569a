/* The audit's results: a JSON list, as claude-safe-audit(1) describes it. */
#pragma once

#include <jansson.h>

#include "checks/finding.h"

void results_add(
    json_t *, const char *id, const char *group, const struct finding *);
/*
 * Runs `make' in a child process, and adds the results that it makes. Much of
 * our code dies on a damaged file, and the audit has to go on. Returns NULL, or
 * the last message of a child that failed, which the caller frees.
 */
char *results_apart(
    json_t *, void (*make)(json_t *, const void *), const void *argument);

size_t results_count(const json_t *, enum verdict);
void results_print(const json_t *);

/* The last line of what a program said, without the program's name. */
NEVER_NULL char *last_words(const char *);
