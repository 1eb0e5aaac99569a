/*
 * Copies of a package manager's settings. Each is written anew from the listed
 * settings, so comments and all that we do not understand stay behind.
 */
#pragma once

#include "base/text.h"

struct filter {
	/* Patterns for settings, each with its sections before it: "a.b.key".
	 */
	const char *const *wanted;
	struct strings copy; /* in pieces */
	/* The files of certificate authorities that the settings name. */
	struct strings authorities;
	char *store; /* pnpm's, if they name it */
};

/* Lines of "key=value"; an indented line goes on with the value above it. */
void filter_pip(struct filter *, const char *text);
/* Lines of "key=value", or Yarn 1's "key value". */
void filter_ini(struct filter *, const char *text);
void filter_yaml(struct filter *, const char *text);
void filter_toml(struct filter *, const char *text);
void filter_xml(struct filter *, const char *text);
/* Copies nothing of a script that does more than name repositories. */
void filter_gradle(struct filter *, const char *text);

/* For those: the value to copy, or NULL if the setting is not wanted. */
char *filter_value(struct filter *, const char *setting, const char *value);
/* A setting's full name, without quotes. */
NEVER_NULL char *setting_name(const char *section, const char *key);
