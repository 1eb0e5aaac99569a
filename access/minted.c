#include <errno.h>
#include <pthread.h>

#include "access/minted.h"
#include "base/file.h"
#include "base/table.h"

/* The filesystem's clock may be a tick behind. */
#define TICK_NS 10000000L
#define SECOND_NS 1000000000L

struct span {
	struct timespec from, to;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct span *spans;
static size_t count;
static struct table versions;

struct timespec
minting_begin(void)
{
	return time_soon(-TICK_NS);
}

void
minting_end(struct timespec began)
{
	const int saved = errno;

	pthread_mutex_lock(&mutex);
	if (count == 0 || is_later(began, spans[count - 1].to)) {
		spans = xreallocarray(spans, ++count, sizeof(*spans));
		spans[count - 1].from = began;
	} else if (is_later(spans[count - 1].from, began))
		spans[count - 1].from = began;
	spans[count - 1].to = time_now();
	pthread_mutex_unlock(&mutex);
	errno = saved;
}

/* HFS+ keeps whole seconds. */
bool
was_minted(struct timespec birth)
{
	const struct timespec latest = { birth.tv_sec,
		birth.tv_nsec != 0 ? birth.tv_nsec : SECOND_NS - 1 };
	bool within = false;

	pthread_mutex_lock(&mutex);
	for (size_t i = 0; i < count && !within; i++)
		within = !is_later(spans[i].from, latest) &&
		    !is_later(birth, spans[i].to);
	pthread_mutex_unlock(&mutex);
	return within;
}

void
minted_add(const struct node *node)
{
	AUTO_FREE char *version = node_version(node);

	pthread_mutex_lock(&mutex);
	table_set(&versions, version, 1);
	pthread_mutex_unlock(&mutex);
}

bool
minted_has(const struct node *node)
{
	AUTO_FREE char *version = node_version(node);

	pthread_mutex_lock(&mutex);

	const bool found = table_get(&versions, version) != 0;

	pthread_mutex_unlock(&mutex);
	return found;
}
