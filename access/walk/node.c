#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "access/walk/node.h"
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"

#define YOUNG_MS 300
#define YOUNG_SCRATCH_MS 2000

void
node_name(struct node *node, const struct node *parent, const char *name)
{
	*node = (struct node){
		.parent = parent,
		.path = path_join(parent != NULL ? parent->path : "", name),
		.fd = -1,
		.depth = parent != NULL ? parent->depth + 1 : 0,
		.ascii = is_ascii(name),
	};
	node->name = parent != NULL ? path_name(node->path) : node->path;
}

int
node_open(struct node *node, const struct node *parent, const char *name)
{
	node_name(node, parent, name);
	return node_reopen(node);
}

int
node_reopen(struct node *node)
{
	close_fd(&node->fd);
	return handle_at(node->parent != NULL ? node->parent->fd : AT_FDCWD,
	    node->name, &node->fd, &node->st);
}

void
node_close(struct node *node)
{
	close_fd(&node->fd);
	free_pointer(&node->path);
	node->path = NULL;
}

int
node_chmod(const struct node *node, mode_t mode)
{
	return node->fd != -1
	    ? handle_chmod(node->fd, mode)
	    : fchmodat(node->parent->fd, node->name, mode, AT_SYMLINK_NOFOLLOW);
}

bool
node_is(const struct node *node, const char *name)
{
	struct stat st;

	if (node->ascii &&
	    ((*node->name | 0x20) != (*name | 0x20) ||
		strcasecmp(node->name, name) != 0))
		return false;
	return equal(node->name, name) ||
	    (fstatat(node->parent->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
		same_file(&st, &node->st));
}

bool
is_folder(const struct node *node)
{
	return S_ISDIR(node->st.st_mode);
}

bool
owned_by_you(const struct node *node)
{
	return node->st.st_uid == you()->uid;
}

bool
owned_by_runner(const struct node *node)
{
	return !owned_by_you(node) && find_runner() != NULL &&
	    (node->st.st_uid == runner()->uid ||
		node->st.st_uid == runner()->former_uid);
}

char *
node_text(const struct node *node, size_t limit)
{
	AUTO_CLOSE int fd =
	    S_ISREG(node->st.st_mode) ? handle_open(node->fd, O_RDONLY) : -1;
	size_t length;
	AUTO_FREE char *text = fd != -1 ? read_fd(fd, limit, &length) : NULL;

	return text != NULL && strlen(text) == length ? xstrdup(text) : NULL;
}

/* macOS moves the time of birth when a file is backdated. */
char *
node_identity(const struct node *node)
{
	AUTO_FREE char *volume =
	    handle_volume(node->fd != -1 ? node->fd : node->parent->fd);

	return volume == NULL
	    ? node_dated_identity(node)
	    : format("%ju:%s", (uintmax_t)node->st.st_ino, volume);
}

char *
node_dated_identity(const struct node *node)
{
	const struct timespec birth = handle_birth(node->fd);

	return format("%ju:%jd.%09ld", (uintmax_t)node->st.st_ino,
	    (intmax_t)birth.tv_sec, birth.tv_nsec);
}

char *
node_version(const struct node *node)
{
	AUTO_FREE char *identity = node_identity(node);

	return format("%s:%jd.%09ld", identity,
	    (intmax_t)node->st.st_mtim.tv_sec, node->st.st_mtim.tv_nsec);
}

bool
node_is_scratch(const struct node *node)
{
	return words_match(WORDS(".*", "*~*", "*[Tt][Mm][Pp]*", "*.new",
			       "*.lock", "sed??????"),
	    node->name);
}

bool
node_is_young(const struct node *node)
{
	struct timespec birth = handle_birth(node->fd);

	if (birth.tv_sec == 0)
		birth = node->st.st_ctim;

	const int64_t age = ms_between(birth, time_now());

	return age >= 0 &&
	    age < (node_is_scratch(node) ? YOUNG_SCRATCH_MS : YOUNG_MS);
}
