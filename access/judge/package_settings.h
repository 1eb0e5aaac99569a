/*
 * A package manager's settings in a project, such as .npmrc. A build needs
 * them, and they may also hold a token.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

#define PACKAGE_SETTINGS_MAX ((size_t)1 << 20)

bool is_package_settings(const char *name);
/* A word that keeps changing between digits and letters, or to upper case. */
bool has_random_word(const char *text);
/* Whether any line, even a comment, gives a token or a password. */
bool has_token(const char *text);
/*
 * The lines that are known to hold no secret, with any login cut from an
 * address.
 */
NEVER_NULL char *harmless_lines(const char *text);
