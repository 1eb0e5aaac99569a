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

/* The descriptors from which bubblewrap reads the view's generated files. */
struct bwrap_data {
	int *fds;
	size_t count;
};

/*
 * Close the data once bubblewrap has inherited it. With NULL for the data, the
 * command is only good for printing.
 */
void bwrap_command(
    const struct request *, struct bwrap_data *, struct strings *argv);
void bwrap_data_close(struct bwrap_data *);
