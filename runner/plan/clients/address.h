/* A setting that names registries, without the logins and tokens in it. */
#pragma once

#include "base/memory.h"

/*
 * Takes names and addresses, with blanks, commas or bars between them. If one
 * cannot be understood, the result is an address that leads nowhere: with no
 * registry at all, a tool would look for private names in a public one.
 */
NEVER_NULL char *without_tokens(const char *value);
