/* git's configuration files, read without running git on them. */
#pragma once

#include "base/text.h"

#define GIT_CONFIG_MAX ((size_t)4 << 20)

/*
 * Adds a key and its value for each setting. Keys are "section.name" or
 * "section.Subsection.name". If git would reject the text, this returns false,
 * having added the settings before the error.
 */
bool git_config_parse(const char *text, struct strings *pairs);
/* The pairs that can be read from the text, which may be NULL. */
struct strings git_config_pairs(const char *text);

/* The text of a file with these settings. */
NEVER_NULL char *git_config_text(const struct strings *pairs);

/* Whether a setting is known to run nothing and to lead nowhere else. */
bool git_config_harmless(const char *key, const char *value);

/* Whether it says where a remote is, how to log in there, or how to sign. */
bool git_config_for_errands(const char *key);
bool git_config_is_true(const char *value);
/* The last value of a key among the pairs, or NULL. */
const char *git_config_last(const struct strings *pairs, const char *key);

/* Where a path in a setting is, if a relative one starts from `folder'. */
NEVER_NULL char *git_config_path(const char *folder, const char *path);

/* Your own folder of git's settings, and your global files in git's order. */
NEVER_NULL char *git_global_folder(void);
struct strings git_global_files(void);
