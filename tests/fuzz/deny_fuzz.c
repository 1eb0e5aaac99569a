/* Any bytes as a project's deny list, an ignore file and a settings.json. */
#include <stdlib.h>
#include <string.h>

#include "policy/deny_match.h"
#include "policy/deny_parse.h"
#include "sync/ignore_block.h"
#include "sync/settings_text.h"
#include "sync/spelling.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

static void
use_as_ignore_file(const struct policy *policy, const char *text)
{
	unsigned line;
	AUTO_FREE char *once = ignore_block_update(text, policy, true, &line);

	if (once == NULL)
		return;

	AUTO_FREE char *twice = ignore_block_update(once, policy, true, &line);

	if (twice == NULL || !equal(once, twice))
		abort();
}

static void
use_as_settings(const char *text, size_t size)
{
	AUTO_FREE char *error = NULL;
	json_auto_t *exact = settings_parse_exact("f", text, size, &error);

	if (exact == NULL)
		return;

	AUTO_FREE char *written = settings_text(exact);
	json_auto_t *before = settings_parse("f", text, size, &error);
	json_auto_t *again =
	    settings_parse("f", written, strlen(written), &error);

	if (!json_equal(before, again))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = memcpy(xcalloc(size + 1, 1), data, size);
	struct policy *policy = policy_new("/h", "/h/p");
	struct spelling spelling = { 0 };
	struct deny_list list = { 0 };

	(void)deny_parse(&list, (const char *)data, size);
	for (size_t i = 0; i < list.count; i++) {
		AUTO_FREE char *path = format("/h/p/%s", list.rules[i].pattern);

		list.rules[i].file = "f";
		list.rules[i].list = (unsigned)i / 8;
		policy_add(policy, &list.rules[i], NULL);
		(void)policy_match(policy, list.rules[i].kind, path, i % 2);
	}
	spell_policy(&spelling, policy, "/h", "/h/p", false);
	use_as_ignore_file(policy, text);
	use_as_settings(text, size);
	spelling_free(&spelling);
	deny_list_free(&list);
	policy_free(policy);
	return 0;
}
