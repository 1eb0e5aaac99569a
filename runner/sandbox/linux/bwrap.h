/* A view, as bubblewrap's command line. Only what version 0.6.1 has is used. */
#pragma once

#include "channel/request.h"

/* A file and a folder that nobody can read, to lay over denied ones. */
#define MASK_FILE "/.mask/file"
#define MASK_FOLDER "/.mask/folder"
/* A link to the session's copy of a git config, to lay over the real one. */
#define MASK_GIT_CONFIG "/.mask/config"

/* Where the host's /etc really is, so that the view's can take more files. */
#define HOST_ETC "/.etc"

/* Whether bubblewrap leaves this step to view_finish(). */
bool bwrap_leaves(const struct steps *view, const struct step *);

/* `data_fd' gives a descriptor from which bubblewrap can read a text. */
void bwrap_command(
    const struct request *, int (*data_fd)(const char *), struct strings *argv);
