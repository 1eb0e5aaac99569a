#include <unistd.h>

#include "access/ownership/denied_copy.h"
#include "access/ownership/draft.h"
#include "access/ownership/rpc.h"
#include "base/file.h"
#include "base/say.h"
#include "channel/stand_in.h"

struct pair {
	int original;
	bool stands_in;
	struct node copy; /* as we last left it */
};

static bool
differs(const struct stat *a, const struct stat *b)
{
	return a->st_size != b->st_size || is_later(a->st_mtim, b->st_mtim) ||
	    is_later(b->st_mtim, a->st_mtim);
}

/* The copy takes the original's time, by which a later write is noticed. */
static int
fill(struct node *copy, int original)
{
	struct stat st;
	size_t length;

	if (fstat(original, &st) == -1 || lseek(original, 0, SEEK_SET) == -1)
		return -1;

	const struct timespec times[] = { st.st_atim, st.st_mtim };
	AUTO_FREE char *data = read_fd(original, STAND_IN_MAX, &length);

	if (data == NULL || lseek(copy->fd, 0, SEEK_SET) == -1 ||
	    write_all(copy->fd, data, length) == -1 ||
	    ftruncate(copy->fd, (off_t)length) == -1 ||
	    handle_utimes(copy->fd, times) == -1)
		return -1;
	return fstat(copy->fd, &copy->st);
}

static void
keep_pair(struct denied_copies *copies, struct pair pair)
{
	copies->pairs =
	    xreallocarray(copies->pairs, copies->count + 1, sizeof(pair));
	copies->pairs[copies->count++] = pair;
}

/* It has lost its name, so nobody can start writing it now. */
static bool
may_still_change(const struct node *original, const struct stat *copy)
{
	bool has_writer;
	AUTO_CLOSE int fd = rpc_read(original, &has_writer);
	struct stat st;

	return !WRITERS_ARE_KNOWN || has_writer || fstat(fd, &st) == -1 ||
	    differs(&st, copy);
}

int
denied_copy(struct denied_copies *copies, struct node *node, bool stands_in)
{
	const mode_t mode = node->st.st_mode & S_IRWXU;
	const struct wish denied = { .self = ACCESS_DENY };
	AUTO_CLOSE int original = rpc_read(node, NULL);
	AUTO_DRAFT struct draft draft = NO_DRAFT;
	struct node copy = *node;

	if (original == -1 ||
	    draft_file(&draft, node->parent, mode, denied) == -1)
		return -1;
	copy.fd = draft.fd;
	if (fill(&copy, original) == -1 ||
	    draft_place(&draft, node->name, &node->st) == -1)
		return -1;
	if (copies != NULL && may_still_change(node, &copy.st))
		keep_pair(copies,
		    (struct pair){ steal_fd(&original), stands_in,
			{ .path = xstrdup(node->path),
			    .fd = steal_fd(&draft.fd),
			    .st = copy.st } });
	return node_reopen(node);
}

/* False once the copy is no longer ours to write. */
static bool
update(struct pair *pair)
{
	struct stat original, copy;

	if (fstat(pair->original, &original) == -1 ||
	    fstat(pair->copy.fd, &copy) == -1 || copy.st_nlink == 0 ||
	    differs(&copy, &pair->copy.st))
		return false;
	if (!differs(&original, &copy))
		return true;

	const struct node source = { .path = pair->copy.path,
		.fd = pair->original };

	if (fill(&pair->copy, pair->original) == 0 &&
	    (!pair->stands_in || rpc_keep(&source) == 0))
		return true;
	warning_errno(
	    "cannot keep what the session wrote to %s", pair->copy.path);
	return false;
}

bool
denied_copies_update(struct denied_copies *copies)
{
	for (size_t i = copies->count; i > 0; i--) {
		struct pair *pair = &copies->pairs[i - 1];

		if (update(pair))
			continue;
		close_fd(&pair->original);
		node_close(&pair->copy);
		*pair = copies->pairs[--copies->count];
	}
	return copies->count > 0;
}
