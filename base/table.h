/* A hash table from any bytes to a number. It starts as { 0 }. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#define AUTO_TABLE __attribute__((cleanup(table_free)))

struct table {
	json_t *map;
};

/* 0 if the key is absent. Threads may read at once. */
int64_t table_get(const struct table *, const char *key);
void table_set(struct table *, const char *key, int64_t);
size_t table_size(const struct table *);
void table_free(struct table *);
