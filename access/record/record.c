#include <stdlib.h>
#include <string.h>

#include <fcntl.h>

#include "access/record/record.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"

#define RECORD "access.json"

static const char *const kinds[] = { "write", "read", "tool", NULL };
static const char *const phases[] = { "granting", "done", "revoking", NULL };

static _Noreturn void
damaged(const char *where)
{
	die("%s/%s is damaged at %s", you()->state, RECORD, where);
}

static unsigned
choice(const char *const *words, const char *word)
{
	for (unsigned i = 0; words[i] != NULL; i++)
		if (equal(words[i], word))
			return i;
	damaged(word);
}

/* The result borrows the path. */
static struct grant
unpack_grant(char *path, json_t *value)
{
	const char *kind, *phase;
	json_int_t folder, reconciled = 0, basis = 0;

	if (*path != '/' ||
	    json_unpack(value, "{sssssIs?Is?I}", "kind", &kind, "phase", &phase,
		"folder", &folder, "settled", &reconciled, "basis",
		&basis) == -1)
		damaged(path);
	return (struct grant){ path, choice(kinds, kind), choice(phases, phase),
		(ino_t)folder, (time_t)reconciled, (uint32_t)basis };
}

static void
read_grant(struct record *record, const char *key, json_t *value)
{
	AUTO_FREE char *path = decode_bytes(key);
	const struct grant grant = unpack_grant(path, value);

	record_put_grant(record, &grant);
}

static void
read_session_grants(
    struct record *record, const char *session, json_t *session_grants)
{
	const char *key;
	json_t *value;

	json_object_foreach(session_grants, key, value) {
		AUTO_FREE char *path = decode_bytes(key);
		const struct grant grant = unpack_grant(path, value);

		session_grants_add(&record->session_grants, &grant, session);
	}
}

static void
put_grant(json_t *grants, const struct grant *grant)
{
	AUTO_FREE char *key = encode_bytes(grant->path);

	json_put(grants, key,
	    json_pack("{sssssIsIsI}", "kind", kinds[grant->kind], "phase",
		phases[grant->phase], "folder", (json_int_t)grant->folder,
		"settled", (json_int_t)grant->reconciled, "basis",
		(json_int_t)grant->basis));
}

static void
read_denial(struct record *record, const char *key, json_t *value)
{
	AUTO_FREE char *path = decode_bytes(key);
	char *identity, *rule, *made = NULL;
	int named;

	if (json_unpack(value, "{sssssbs?s}", "file", &identity, "rule", &rule,
		"named", &named, "made", &made) == -1)
		damaged(key);
	denials_put(&record->denials,
	    &(struct denial){ path, identity, rule, named, made });
}

static json_t *
to_json(const struct record *record)
{
	json_t *state = json_object();
	json_t *grants = json_object_at(state, "grants");
	json_t *session_grants = json_object_at(state, "loans");
	json_t *denials = json_object_at(state, "denials");

	for (size_t i = 0; i < record->count; i++)
		put_grant(grants, &record->grants[i]);
	for (size_t i = 0; i < record->session_grants.count; i++)
		put_grant(json_object_at(session_grants,
			      record->session_grants.items[i].session),
		    &record->session_grants.items[i].grant);
	for (size_t i = 0; i < record->denials.count; i++) {
		const struct denial *denial = &record->denials.items[i];
		AUTO_FREE char *key = encode_bytes(denial->path);

		json_put(denials, key,
		    json_pack("{sssssbss*}", "file", denial->identity, "rule",
			denial->rule, "named", denial->named, "made",
			denial->made));
	}
	json_put(state, "originals", json_incref(record->originals));
	return state;
}

static struct stat
file_now(void)
{
	AUTO_FREE char *path = path_join(you()->state, RECORD);
	struct stat st;

	return stat(path, &st) == 0 ? st : (struct stat){ 0 };
}

void
record_load(struct record *record)
{
	const char *key;
	json_t *value;

	record_free(record);
	record->file = file_now();
	record->loaded = state_load(RECORD);
	json_object_del(record->loaded, "version");

	json_t *grants = json_object_at(record->loaded, "grants");
	json_t *session_grants = json_object_at(record->loaded, "loans");
	json_t *denials = json_object_at(record->loaded, "denials");

	json_object_foreach(grants, key, value)
		read_grant(record, key, value);
	json_object_foreach(session_grants, key, value)
		read_session_grants(record, key, value);
	json_object_foreach(denials, key, value)
		read_denial(record, key, value);
	record->originals =
	    json_copy(json_object_at(record->loaded, "originals"));
}

void
record_edit(struct record *record)
{
	const int lock = state_lock(RECORD);

	record_load(record);
	record->lock = lock;
}

int
record_try_commit(struct record *record)
{
	json_auto_t *state = to_json(record);
	const int saved = json_equal(state, record->loaded)
	    ? 0
	    : state_try_save(RECORD, state);

	if (saved == 0)
		record->file = file_now();
	close_fd(&record->lock);
	return saved;
}

void
record_commit(struct record *record)
{
	if (record_try_commit(record) == -1)
		die_errno("cannot save %s/%s", you()->state, RECORD);
}

bool
record_outdated(const struct record *record)
{
	const struct stat now = file_now();

	return !same_file(&now, &record->file) ||
	    memcmp(&now.st_ctim, &record->file.st_ctim, sizeof(now.st_ctim)) !=
	    0;
}

void
record_free(struct record *record)
{
	for (size_t i = 0; i < record->count; i++)
		free(record->grants[i].path);
	free(record->grants);
	session_grants_free(&record->session_grants);
	denials_free(&record->denials);
	json_decref(record->originals);
	json_decref(record->loaded);
	close_fd(&record->lock);
	*record = (struct record)NO_RECORD;
}

struct grant *
record_grant(const struct record *record, const char *path)
{
	for (size_t i = 0; i < record->count; i++)
		if (equal(record->grants[i].path, path))
			return &record->grants[i];
	return NULL;
}

static int
by_path(const void *a, const void *b)
{
	return strcmp(
	    ((const struct grant *)a)->path, ((const struct grant *)b)->path);
}

void
record_put_grant(struct record *record, const struct grant *grant)
{
	struct grant copy = *grant;

	copy.path = xstrdup(grant->path);
	record_drop_grant(record, copy.path);
	record->grants =
	    xreallocarray(record->grants, record->count + 1, sizeof(copy));
	record->grants[record->count++] = copy;
	qsort(record->grants, record->count, sizeof(copy), by_path);
}

void
record_drop_grant(struct record *record, const char *path)
{
	struct grant *grant = record_grant(record, path);

	if (grant == NULL)
		return;
	free(grant->path);
	record->count--;
	memmove(grant, grant + 1,
	    (size_t)(record->grants + record->count - grant) * sizeof(*grant));
}

bool
grant_present(const struct grant *grant)
{
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, grant->path, O_HANDLE);
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		return false;
	if (grant->folder == 0)
		return S_ISREG(st.st_mode);
	return S_ISDIR(st.st_mode) &&
	    (st.st_ino == grant->folder || grant->kind == GRANT_TOOL);
}

const struct grant *
project_at(const struct record *record, const char *path)
{
	const struct grant *nearest = NULL;

	for (size_t i = 0; i < record->count; i++) {
		const struct grant *grant = &record->grants[i];

		if (grant->kind != GRANT_TOOL && grant->folder != 0 &&
		    grant->phase != PHASE_REVOKING &&
		    path_within(path, grant->path) && grant_present(grant))
			nearest = grant;
	}
	return nearest;
}
