/*
 * A session can write a repository's config. What is kept of it is written
 * out again, and must then say the same and no more.
 */
#include <stdlib.h>

#include "git/config.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = xstrndup((const char *)data, size);
	AUTO_STRINGS struct strings pairs = { 0 }, kept = { 0 }, again = { 0 };

	git_config_parse(text, &pairs);
	for (size_t i = 0; i < pairs.count; i += 2)
		if (git_config_harmless(pairs.items[i], pairs.items[i + 1]))
			strings_add_all(
			    &kept, WORDS(pairs.items[i], pairs.items[i + 1]));

	AUTO_FREE char *written = git_config_text(&kept);

	if (!git_config_parse(written, &again) || again.count != kept.count)
		abort();
	for (size_t i = 0; i < kept.count; i++)
		if (!equal(kept.items[i], again.items[i]))
			abort();
	return 0;
}
