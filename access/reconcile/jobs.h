/* What a pass can be for. jobs.c lists the steps of each. */
#pragma once

#include "access/reconcile/pass.h"

/* Changes nothing: for status and --dry-run. */
extern const struct job survey_job;
/* Sets ACLs and judges guarded files: for grant and restrict. */
extern const struct job update_job;
/* The same, and gives folders the default ACLs that a session needs. */
extern const struct job session_job;
/* These two also make the runner's files yours. No session may be running. */
extern const struct job hand_back_job;
extern const struct job first_launch_job;
/* For --no-account, where there are only guards and mounts. */
extern const struct job no_account_job;

/* These leave grants alone. The first two are for the folders above one. */
extern const struct job survey_ancestors_job;
extern const struct job ancestors_job;
/* Clears files that have been moved out of their grant. */
extern const struct job strays_job;
