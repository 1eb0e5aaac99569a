/* The shipped rules, and how they are put beneath your list. */
#pragma once

#include "policy/deny_parse.h"

/* Adds them to the list. Each has its `file' set; yours keep NULL there. */
void deny_add_shipped(struct deny_list *yours);

/* A line to an item, then NULL. */
extern const char *const shipped_deny_list[]; /* data/deny-paths.conf */
extern const char *const seeded_deny_list[];  /* data/deny-paths-0.2.0.conf */
