/* A session can write the index, and the launcher reads it as you. */
#include <stdlib.h>
#include <string.h>

#include "git/index.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

static void
check(const struct git_entry *entry, void *limit)
{
	if (strlen(entry->name) > *(size_t *)limit)
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_GIT_INDEX struct git_index index = { .data = xcalloc(size + 8, 1),
		.length = size + 8,
		.hash_size = 20 };

	memcpy(index.data, "DIRC\0\0\0", 8);
	index.data[7] = (char)(2 + size % 3);
	memcpy(index.data + 8, data, size);
	git_index_each(&index, check, &size);
	return 0;
}
