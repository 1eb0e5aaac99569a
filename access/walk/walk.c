#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/walk/contents.h"
#include "access/walk/walk.h"
#include "base/descriptors.h"
#include "base/path.h"
#include "base/user.h"

#define THREADS_MAX 8
#define THREADS_WAITING 16
#define STACK_SIZE ((size_t)16 << 20)
/* A thread costs more than it saves in a tree smaller than this. */
#define SMALL_TREE 256

/* The subfolders of one folder. Each thread that helps takes the next. */
struct share {
	struct share *above;
	const struct node *folder;
	const struct strings *names;
	const struct visitor *visitor;
	atomic_size_t next;
	atomic_int error;
	struct worker *workers; /* under the mutex */
};

struct worker {
	struct worker *next;
	pthread_t thread;
};

static _Thread_local struct share *innermost;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_attr_t attributes;
static atomic_int idle_cores;
static atomic_size_t visited;

static void
prepare(void)
{
	const long cores = sysconf(_SC_NPROCESSORS_ONLN);

	/* These two fill caches, which several threads must not do at once. */
	(void)you();
	(void)find_runner();
	if (pthread_attr_init(&attributes) == 0 &&
	    pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0)
		idle_cores =
		    (int)(cores < THREADS_MAX ? cores : THREADS_MAX) - 1;
	raise_descriptor_limit();
}

bool
walk_has_failed(int error)
{
	return error != ENOENT && error != ENOTDIR && error != EACCES &&
	    error != ENOTCONN && error != ESTALE;
}

static int
open_child(struct node *node, const struct node *folder, const char *name,
    bool to_list)
{
	node_name(node, folder, name);
	return to_list
	    ? contents_handle_at(folder->fd, name, &node->fd, &node->st)
	    : node_reopen(node);
}

static void *work(void *);

/* Sends an idle core to the highest share, where most work is likely left. */
static void
recruit(void)
{
	const int least = innermost->visitor->waits ? -THREADS_WAITING : 0;
	struct share *highest = NULL;

	if (idle_cores <= least || visited < SMALL_TREE)
		return;
	for (struct share *share = innermost; share; share = share->above)
		if (share->next < share->names->count)
			highest = share;
	if (highest == NULL)
		return;

	struct worker *worker = xcalloc(1, sizeof(*worker));

	if (idle_cores-- <= least ||
	    pthread_create(&worker->thread, &attributes, work, highest) != 0) {
		idle_cores++;
		free(worker);
		return;
	}
	pthread_mutex_lock(&mutex);
	worker->next = highest->workers;
	highest->workers = worker;
	pthread_mutex_unlock(&mutex);
}

/* Returns 0, or the errno of a failure. */
static int
visit_child(const struct node *folder, const char *name, bool to_list,
    const struct visitor *visitor)
{
	AUTO_NODE struct node node = NO_NODE;

	if (open_child(&node, folder, name, to_list) == -1)
		return walk_has_failed(errno) ? errno : 0;
	visitor->visit(&node, visitor->context);
	return 0;
}

static void
take_part(struct share *share)
{
	innermost = share;
	for (size_t i; (i = share->next++) < share->names->count;) {
		recruit();

		const int error =
		    visit_child(share->folder, share->names->items[i],
			share->visitor->deep, share->visitor);

		if (error != 0)
			share->error = error;
	}
	innermost = share->above;
}

static void *
work(void *share)
{
	handle_thread_begin();
	take_part(share);
	idle_cores++;
	return NULL;
}

/* A worker may recruit another while we wait for it. */
static void
join(struct share *share)
{
	for (;;) {
		pthread_mutex_lock(&mutex);

		AUTO_FREE struct worker *worker = share->workers;

		if (worker != NULL)
			share->workers = worker->next;
		pthread_mutex_unlock(&mutex);
		if (worker == NULL)
			return;
		idle_cores++;
		/* It can fail only for a thread that is not ours to join. */
		(void)pthread_join(worker->thread, NULL);
		idle_cores--;
	}
}

static bool
is_skipped(
    const struct node *folder, const char *name, const struct visitor *visitor)
{
	AUTO_NODE struct node node = NO_NODE;

	node_name(&node, folder, name);
	return fstatat(folder->fd, name, &node.st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    visitor->skip(&node, visitor->context);
}

int
walk_children(const struct node *folder, const struct visitor *visitor)
{
	AUTO_STRINGS struct strings folders = { 0 }, others = { 0 };
	struct share share = { innermost, folder, &folders, visitor };

	pthread_once(&once, prepare);
	errno = EACCES;
	if (folder->fd == -1 ||
	    contents_list(folder->fd, &folders, &others) == -1)
		return -1;
	if (visited < SMALL_TREE)
		visited += folders.count + others.count;
	for (size_t i = 0; i < others.count && !visitor->folders_only; i++) {
		const char *name = others.items[i];
		const int error =
		    visitor->skip != NULL && is_skipped(folder, name, visitor)
		    ? 0
		    : visit_child(folder, name, false, visitor);

		if (error != 0)
			share.error = error;
	}
	take_part(&share);
	join(&share);
	errno = share.error;
	return errno != 0 ? -1 : 0;
}

bool
walk_towards(
    const struct node *folder, const char *path, visit_fn *visit, void *context)
{
	const char *rest =
	    folder != NULL ? path_within(path, folder->path) : "/";
	AUTO_NODE struct node node = NO_NODE;

	pthread_once(&once, prepare);
	errno = ENOENT;
	if (*path != '/' || rest == NULL || *rest == '\0' ||
	    (folder != NULL && folder->fd == -1))
		return false;

	AUTO_FREE char *name =
	    xstrndup(rest, folder != NULL ? strcspn(rest, "/") : 1);

	if (equal(name, "..") || equal(name, ".") ||
	    open_child(&node, folder, name, false) == -1)
		return false;
	visit(&node, context);
	return true;
}

struct errand {
	const char *path;
	visit_fn *visit;
	void *context;
	bool arrived;
};

static void
go_on(struct node *node, void *context)
{
	struct errand *errand = context;

	errand->arrived = equal(node->path, errand->path);
	if (errand->arrived)
		errand->visit(node, errand->context);
	else
		walk_towards(node, errand->path, go_on, errand);
}

bool
walk_to(const char *path, visit_fn *visit, void *context)
{
	struct errand errand = { path, visit, context, false };

	walk_towards(NULL, path, go_on, &errand);
	return errand.arrived;
}
