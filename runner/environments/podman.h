/*
 * podman makes the user namespace in which an image's owners have their ids,
 * and fetches and unpacks images. Its storage lasts for one command.
 */
#pragma once

#include "base/run.h"

/* Waiting ends, with a refusal, when `caller' hangs up. */
void podman_begin(int caller, const char *const *variables);
/* Gives the image's variables, one to a line. `tarball' may be -1. */
NEVER_NULL char *podman_unpack(const char *origin, int tarball, const char *to);
/* Ends all that podman has left running. The namespace stays. */
void podman_end(void);
/* Ends them too, and removes the shelf's rubbish. */
void podman_clear_up(void);

/* A path by which the runner's other processes can enter it. */
NEVER_NULL const char *namespace_path(void);
/* Runs a program of the host's as root in there, and gives its output. */
NEVER_NULL char *namespace_run(const char *const *argv);
