/*
 * Set-up runs as you. What needs root is done by stock programs, each on a
 * command line that sudo can log.
 */
#pragma once

#include <stdbool.h>

#include "base/file.h"
#include "base/run.h"

/* Call first. Becomes you, in "/", and waits for any other set-up of yours. */
void setup_begin(void);
/* Has sudo ask for the password now, and dies if you may not use it. */
void require_root(void);
bool was_started_as_root(void);

pid_t spawn_as_root(const char *const *argv, const struct run_options *);

/* These name the command if it fails. */
bool as_root(const char *const *argv);
bool as_you(const char *const *argv);
bool as_owner_of(const char *path, const char *const *argv);
/*
 * Runs find(1) below the folder, on its filesystem. The words must end in
 * -execdir and a command, to which the files are appended.
 */
bool find_as_root(const char *folder, const char *const *tests_and_execdir);

/*
 * Replaces a file whole, as the owner of its folder. `validator', if not NULL,
 * is a command that must first accept the new file as its last argument.
 */
bool put_file(const char *path, const char *text, const char *mode,
    const char *const *validator);
/* Also removes what an interrupted put_file() left. */
bool remove_file(const char *path);
/* Whether remove_file() has anything to do that you can see. */
bool file_left(const char *path);

/*
 * Whether you own the path, or else the folder that it would be made in. It is
 * always false for root.
 */
bool is_yours(const char *path);
