#include <inttypes.h>

#include "base/file.h"
#include "base/say.h"
#include "base/user.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/seed.h"
#include "policy/lines.h"

#define NOTE "seeded"

static char *
fingerprint(const char *text)
{
	return format("%016" PRIx64, hash_text(text));
}

bool
seed_file(const char *id, const char *path, const char *text)
{
	AUTO_FREE char *mark = fingerprint(text);

	if (make_folders(you()->config, 0700) == -1) {
		warning_errno("%s", you()->config);
		return false;
	}
	journal_set_note(id, NOTE, json_string(mark));
	return put_file(path, text, "600", NULL);
}

static bool
edited(const char *id, const char *path)
{
	AUTO_FREE char *text = read_file(path, LINES_MAX_FILE, NULL);
	const char *noted = json_string_value(journal_note(id, NOTE));

	if (text == NULL || noted == NULL)
		return exists(path);

	AUTO_FREE char *mark = fingerprint(text);

	/* 0.1.0 noted the options file by its text. */
	return !equal(noted, mark) && !equal(noted, text);
}

char *
unseed_due(const char *id, const char *path)
{
	if (!file_left(path))
		return NULL;
	return edited(id, path)
	    ? format("leave %s, which you have edited", path)
	    : format("remove %s", path);
}

bool
unseed_file(const char *id, const char *path)
{
	return edited(id, path) || remove_file(path);
}
