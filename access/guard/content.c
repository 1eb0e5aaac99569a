#include <fcntl.h>
#include <string.h>

#include "access/guard/content.h"
#include "access/ownership/draft.h"
#include "access/ownership/rpc.h"
#include "base/file.h"
#include "base/replace.h"
#include "base/user.h"

static int
open_closed(const struct node *node)
{
	const mode_t mode = node->st.st_mode & ALLPERMS;
	AUTO_NODE struct node again = NO_NODE;

	if (node_chmod(node, mode | S_IRUSR) == -1)
		return -1;

	AUTO_CLOSE int fd = node_open(&again, node->parent, node->name) == 0 &&
		same_file(&again.st, &node->st)
	    ? handle_open(again.fd, O_RDONLY)
	    : -1;

	return node_chmod(node, mode) == -1 ? -1 : steal_fd(&fd);
}

int
content_open(const struct node *node, bool *busy)
{
	if (owned_by_runner(node))
		return rpc_read(node, busy);
	if (busy != NULL)
		*busy = has_writer(node->fd);
	return owned_by_you(node) && (node->st.st_mode & S_IRUSR) == 0
	    ? open_closed(node)
	    : handle_open(node->fd, O_RDONLY);
}

/* A link can be read only by name, so check that it was not replaced. */
static char *
link_target(const struct node *node)
{
	AUTO_FREE char *target = read_link(node->parent->fd, node->name);
	struct stat st;

	return target != NULL &&
		fstatat(node->parent->fd, node->name, &st,
		    AT_SYMLINK_NOFOLLOW) == 0 &&
		same_file(&st, &node->st) &&
		!is_later(st.st_ctim, node->st.st_ctim)
	    ? xstrdup(target)
	    : NULL;
}

struct content
content_read(const struct node *node, bool *has_writer)
{
	const mode_t mode = node->st.st_mode;
	AUTO_CLOSE int fd = S_ISREG(mode) ? content_open(node, has_writer) : -1;
	struct content content = { .audience = audience_of(mode) };

	if (S_ISLNK(mode) && (content.data = link_target(node)) != NULL) {
		content.kind = CONTENT_LINK;
		content.length = strlen(content.data);
	}
	if (fd != -1 && node->st.st_size <= (off_t)CONTENT_MAX &&
	    (content.data = read_fd(fd, CONTENT_MAX, &content.length)) != NULL)
		content.kind = mode & S_IXUSR ? CONTENT_PROGRAM : CONTENT_FILE;
	/* Holding has taken the bits for others away. */
	if (owned_by_runner(node) && content.audience != 0)
		content.audience |= S_IRWXO;
	return content;
}

void
content_take_mode(struct content *content, mode_t mode)
{
	if (mode == 0 || content->kind != CONTENT_FILE)
		return;
	content->kind = mode & S_IXUSR ? CONTENT_PROGRAM : CONTENT_FILE;
	content->audience = audience_of(mode);
}

/* Others get no more than your umask allows, and nothing of a secret. */
static mode_t
mode_for(const struct content *content, enum access access)
{
	const mode_t mode = content->kind == CONTENT_PROGRAM ? 0777 : 0666;
	const mode_t audience = access == ACCESS_DENY ? 0 : content->audience;

	return mode & (S_IRWXU | (audience & ~you()->umask));
}

static int
fill(struct draft *draft, const struct node *folder,
    const struct content *content, enum access access)
{
	const struct wish wish = { .self = access, .sealed = true };

	if (content->kind == CONTENT_LINK)
		return draft_link(draft, folder, content->data);
	if (draft_file(draft, folder, mode_for(content, access), wish) == -1)
		return -1;
	return write_all(draft->fd, content->data, content->length);
}

int
content_write(const struct node *folder, const char *name,
    const struct content *content, enum access access, const struct node *old)
{
	AUTO_DRAFT struct draft draft = NO_DRAFT;

	if (fill(&draft, folder, content, access) == -1)
		return -1;
	/* With the old times, git still takes the file for the one it wrote. */
	if (old != NULL && draft.fd != -1 &&
	    handle_utimes(draft.fd,
		(struct timespec[]){ old->st.st_atim, old->st.st_mtim }) == -1)
		return -1;
	return draft_place(&draft, name, old != NULL ? &old->st : NULL);
}
