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
#define STACK_SIZE ((size_t)16 << 20)
/* A thread costs more than it saves in a tree smaller than this. */
#define SMALL_TREE 256

struct worker {
	struct worker *next;
	pthread_t thread;
	struct node node;
	const struct visitor *visitor;
	atomic_bool done;
};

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

static void *
work(void *argument)
{
	struct worker *worker = argument;

	handle_thread_begin();
	worker->visitor->visit(&worker->node, worker->visitor->context);
	node_close(&worker->node);
	worker->done = true;
	idle_cores++;
	return NULL;
}

/* A thread keeps its stack until it is joined. */
static void
reap(struct worker **workers, bool all)
{
	while (*workers != NULL) {
		struct worker *worker = *workers;

		if (!all && !worker->done) {
			workers = &worker->next;
			continue;
		}
		/* It can fail only for a thread that is not ours to join. */
		(void)pthread_join(worker->thread, NULL);
		*workers = worker->next;
		free(worker);
	}
}

/* Gives the node to a new thread, if a core is idle. */
static bool
delegate(
    struct worker **workers, struct node *node, const struct visitor *visitor)
{
	if (idle_cores <= 0 || visited < SMALL_TREE)
		return false;
	reap(workers, false);

	struct worker *worker = xcalloc(1, sizeof(*worker));

	*worker = (struct worker){
		.next = *workers, .node = *node, .visitor = visitor
	};
	if (idle_cores-- <= 0 ||
	    pthread_create(&worker->thread, &attributes, work, worker) != 0) {
		idle_cores++;
		free(worker);
		return false;
	}
	*workers = worker;
	*node = (struct node)NO_NODE;
	return true;
}

static void
join(struct worker *workers)
{
	if (workers == NULL)
		return;
	idle_cores++;
	reap(&workers, true);
	idle_cores--;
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

/* Returns 0, or the errno of a failure. The other names are still visited. */
static int
visit_all(const struct node *folder, const struct strings *names, bool folders,
    const struct visitor *visitor)
{
	struct worker *workers = NULL;
	int error = 0;

	if (visited < SMALL_TREE)
		visited += names->count;
	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];
		AUTO_NODE struct node node = NO_NODE;

		if (!folders && visitor->skip != NULL &&
		    is_skipped(folder, name, visitor))
			continue;
		if (open_child(&node, folder, name, folders && visitor->deep) ==
		    -1) {
			error = walk_has_failed(errno) ? errno : error;
			continue;
		}
		if (!is_folder(&node) || i + 1 == names->count ||
		    !delegate(&workers, &node, visitor))
			visitor->visit(&node, visitor->context);
	}
	join(workers);
	return error;
}

int
walk_children(const struct node *folder, const struct visitor *visitor)
{
	AUTO_STRINGS struct strings folders = { 0 }, others = { 0 };

	pthread_once(&once, prepare);
	errno = EACCES;
	if (folder->fd == -1 ||
	    contents_list(folder->fd, &folders, &others) == -1)
		return -1;

	const int first = visitor->folders_only
	    ? 0
	    : visit_all(folder, &others, false, visitor);
	const int second = visit_all(folder, &folders, true, visitor);

	errno = first != 0 ? first : second;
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
