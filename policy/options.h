/* The launcher's options: from the options file, then the command line. */
#pragma once

#include "base/text.h"
#include "policy/errands.h"

/* The walls that are asked for. */
struct walls {
	bool account, confinement;
};

struct options {
	bool help, version, dry_run, debug_launch;
	bool strict, skip_checks;
	bool current_user, no_account, no_confine, no_project;
	bool inner_sandbox;
	char *env; /* NULL for the host's own system */
	bool bash;
	char *bash_command; /* NULL for a shell */
	uint64_t max_processes, max_memory, max_open_files; /* 0 if unset */
	bool errands[ERRANDS];
	bool no_undo;
	uint64_t undo_max_file, undo_max_total,
	    undo_max_sessions; /* likewise */
	bool list_profiles, print_profile, check_profile;
	struct strings allow, ro_allow, profiles;
	struct strings allow_patterns, ro_allow_patterns; /* from profiles */
	struct strings pass_env;
	bool network_unrestricted, ide;
	struct strings network_allow, network_whitelist, publish, forward;
	struct strings arguments;    /* for Claude */
	struct strings files, words; /* where all this came from */
};

/*
 * Takes ours from the front of `words', and leaves the rest in `arguments'.
 * Both give NULL, or a message to free.
 */
char *options_from_words(struct options *, const char *const *words);
char *options_from_text(
    struct options *, const char *file, const char *text, size_t length);

/*
 * Cuts a file's line, in place, into the name that it returns and a value,
 * which may be NULL. People also write "--name value" and "Name = value".
 */
NEVER_NULL char *option_split(char *line, char **value);
bool option_exists(const char *name);
bool option_takes_value(const char *name);
/* Whether it adds up when it is repeated. */
bool option_is_list(const char *name);
/* Sets one option as a file's line would. NULL, or a message to free. */
char *options_keep(struct options *, const char *name, const char *value);

/* Your options file, which may be missing. */
NEVER_NULL char *options_path(void);
char *options_from_file(struct options *, const char *path);
/* Reads the same files and words afresh, for a session that is running. */
char *options_again(const struct options *, struct options *fresh);

void options_print_help(void);
void options_free(struct options *);
