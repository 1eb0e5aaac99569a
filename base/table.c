#include "base/table.h"
#include "base/program.h"

int64_t
table_get(const struct table *table, const char *key)
{
	return json_integer_value(json_object_get(table->map, key));
}

void
table_set(struct table *table, const char *key, int64_t value)
{
	if (table->map == NULL)
		table->map = json_object();
	if (json_object_set_new_nocheck(table->map, key, json_integer(value)) ==
	    -1)
		die_of_memory();
}

size_t
table_size(const struct table *table)
{
	return json_object_size(table->map);
}

void
table_free(struct table *table)
{
	json_decref(table->map);
	table->map = NULL;
}
