/*
 * Set-up as a table of steps. The installer goes down it and the uninstaller
 * up. Each action can be run again from wherever it was interrupted.
 */
#pragma once

#include <sys/types.h>

#include <stdbool.h>

#include "base/text.h"

#define STEPS_MAX 24

struct action {
	/* Describes what is to be done, or returns NULL. It changes nothing. */
	char *(*due)(void);
	/* Says why if it fails. It is NULL if the step only informs you. */
	bool (*run)(void);
};

/* A step may lack either action. */
struct step {
	const char *id;	 /* its name in the record */
	bool optional;	 /* can be declined; set-up goes on if it fails */
	bool by_request; /* left out of an ordinary install */
	struct action apply, undo;
};

enum direction {
	INSTALL,
	UNINSTALL
};

struct plan {
	enum direction direction;
	size_t count;
	struct change {
		const struct step *step;
		char *text;
		bool declined;
	} changes[STEPS_MAX];
};

/* Finds what is due, and prints it. */
void plan_make(struct plan *, enum direction);
/* The same for an install of one step. */
void plan_make_one(struct plan *, const struct step *);
/* Dies unless you agree. In an install, you may choose the optional steps. */
void plan_confirm(struct plan *);
/* Leaves the record marked as unfinished. Dies if a step that matters fails. */
void plan_carry_out(const struct plan *);

extern const struct step step_packages, step_claude, step_ptrace, step_folders,
    step_own_store, step_deny_list, step_settings, step_account,
    step_runner_home, step_temporary_files, step_sudoers, step_grants,
    step_hosts, step_processes, step_refresh, step_backups;
extern const struct step step_apparmor, step_environments, step_subids,
    step_former_account, step_move;

/* What the steps share, each under the name of the file that defines it. */

/* packages.c: installs the package that has this program. */
bool install_program(const char *name);

/* processes.c: kills every process of the runner's. */
bool end_processes(void);

/*
 * leftovers.c: gives these ids the runner's files, and goes on after a failure.
 */
bool give_files(const char *const *folders, uid_t, gid_t);
/* Where the runner may have left files, beyond its home and your grants. */
extern const char *const temporary_folders[];

/* refresh.c: whether an install will change what a session relies on. */
bool upgrade_is_due(void);
/* linux/move.c: whether an install will give the runner other ids. */
bool move_is_due(void);

/* runner_home.c: makes the runner's home, private to the named account. */
bool give_home(const char *owner);
/* A path in your home, with a number after the name if that is taken. */
NEVER_NULL char *free_name_in_home(const char *name);
bool history_exists(void);
/* Makes the uninstall leave you a copy of that home. */
void keep_history(void);
/* Whether this uninstall, or an interrupted one, was told to leave a copy. */
bool keeping_history(void);

/* own_store.c: whether sessions with --no-account have left any history. */
bool own_history_exists(void);
/* Makes the uninstall leave that history where it is. */
void keep_own_store(void);

/* backups.c: how many projects have saves for claude-safe-undo. */
size_t backups_count(void);
/* Makes the uninstall move them to your home. */
void keep_backups(void);
