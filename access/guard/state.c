#include <stdlib.h>

#include "access/guard/state.h"

int64_t
guards_get(struct guards *guards, const struct table *table, const char *key)
{
	pthread_mutex_lock(&guards->mutex);

	const int64_t value = table_get(table, key);

	pthread_mutex_unlock(&guards->mutex);
	return value;
}

void
guards_set(
    struct guards *guards, struct table *table, const char *key, int64_t value)
{
	pthread_mutex_lock(&guards->mutex);
	table_set(table, key, value);
	pthread_mutex_unlock(&guards->mutex);
}

void
guards_fail(struct guards *guards, char *why)
{
	pthread_mutex_lock(&guards->mutex);
	if (guards->failure == NULL)
		guards->failure = why;
	else
		free(why);
	pthread_mutex_unlock(&guards->mutex);
}

void
guards_free(struct guards *guards)
{
	table_free(&guards->seen);
	table_free(&guards->pinned);
	table_free(&guards->copied);
	table_free(&guards->led_to);
	table_free(&guards->careful);
	table_free(&guards->held);
	table_free(&guards->windows);
	free(guards->failure);
}
