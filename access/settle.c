#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/owner.h"
#include "access/settle.h"
#include "access/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"

#define EXAMPLES_MAX 3

void
sweep_note(struct sweep *sweep, struct strings *list, const char *path)
{
	pthread_mutex_lock(&sweep->mutex);
	strings_add(list, path);
	pthread_mutex_unlock(&sweep->mutex);
}

void
sweep_deny(struct sweep *sweep, const struct denial *denial)
{
	pthread_mutex_lock(&sweep->mutex);
	denials_put(&sweep->denials, denial);
	pthread_mutex_unlock(&sweep->mutex);
}

void
settle_count(const struct stop *stop, enum tally tally, int error)
{
	struct sweep *sweep = stop->sweep;

	if (sweep->tallies[tally]++ >= EXAMPLES_MAX)
		return;

	AUTO_FREE char *example = error == 0
	    ? xstrdup(stop->node->path)
	    : format("%s (%s)", stop->node->path, strerror(error));

	sweep_note(sweep, &sweep->examples[tally], example);
}

/* A change of mode goes by name here, so no session may be there to swap it. */
static void
reach_your_own(struct node *node)
{
	const mode_t mode = node->st.st_mode & ALLPERMS;
	const int dir = node->parent->fd;

	if ((mode & S_IRUSR) != 0 ||
	    fchmodat(dir, node->name, mode | S_IRUSR, AT_SYMLINK_NOFOLLOW) ==
		-1)
		return;
	node_reopen(node);
	if (fchmodat(dir, node->name, mode, AT_SYMLINK_NOFOLLOW) == -1)
		die_errno("%s", node->path);
	node->st.st_mode &= ~(mode_t)S_IRUSR;
}

void
settle_hold(struct stop *stop)
{
	const struct sweep *sweep = stop->sweep;
	struct node *node = stop->node;

	if (node->fd != -1 || sweep->dry || sweep->outside ||
	    !(is_folder(node) || S_ISREG(node->st.st_mode) ||
		S_ISLNK(node->st.st_mode)))
		return;
	if (owned_by_you(node) && sweep->alone && !sweep->judge->accountless)
		reach_your_own(node);
	else if (owned_by_runner(node) &&
	    (!S_ISREG(node->st.st_mode) || !is_guarded(stop)) &&
	    owner_reach(node) == 0)
		node_reopen(node);
}

bool
settle_too_deep(const struct stop *stop)
{
	struct sweep *sweep = stop->sweep;

	if (stop->node->depth < DEPTH_MAX || !is_folder(stop->node))
		return false;

	AUTO_FREE char *example = format(
	    "%.200s... (folders are nested more than %d deep; remove them)",
	    stop->node->path, DEPTH_MAX);

	sweep_note(sweep, &sweep->closed, stop->node->path);
	if (sweep->tallies[FAILED]++ < EXAMPLES_MAX)
		sweep_note(sweep, &sweep->examples[FAILED], example);
	return true;
}

void
read_rights(struct stop *stop)
{
	const struct node *node = stop->node;

	free_pointer(&stop->rights);
	stop->rights = NULL;
	if (!S_ISLNK(node->st.st_mode) && !stop->sweep->judge->accountless)
		stop->rights = rights_read(node->fd, &node->st);
}

bool
is_denied(const struct stop *stop)
{
	return stop->ruling.access == ACCESS_DENY &&
	    stop->ruling.reason != BY_SHIELD;
}
