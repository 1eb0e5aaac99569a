#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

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

static bool
damaged(struct record *record, const char *where)
{
	free(record->damage);
	record->damage =
	    format("%s/%s is damaged at %s", you()->state, RECORD, where);
	return false;
}

/* Returns the index of the word, or that of the final NULL. */
static unsigned
choice(const char *const *words, const char *word)
{
	unsigned i = 0;

	while (words[i] != NULL && !equal(words[i], word))
		i++;
	return i;
}

/* `session' is NULL for a lasting grant. */
static bool
read_grant(
    struct record *record, const char *session, const char *key, json_t *value)
{
	AUTO_FREE char *path = decode_bytes(key);
	const char *kind, *phase;
	json_int_t folder, reconciled = 0, basis = 0;

	if (*path != '/' ||
	    json_unpack(value, "{sssssIs?Is?I}", "kind", &kind, "phase", &phase,
		"folder", &folder, "settled", &reconciled, "basis",
		&basis) == -1)
		return damaged(record, path);

	const struct grant grant = { path, choice(kinds, kind),
		choice(phases, phase), (ino_t)folder, (time_t)reconciled,
		(uint32_t)basis };

	if (kinds[grant.kind] == NULL || phases[grant.phase] == NULL)
		return damaged(
		    record, kinds[grant.kind] == NULL ? kind : phase);
	if (session != NULL)
		session_grants_add(&record->session_grants, &grant, session);
	else
		record_put_grant(record, &grant);
	return true;
}

static bool
read_grants(struct record *record, const char *session, json_t *grants)
{
	const char *key;
	json_t *value;

	json_object_foreach(grants, key, value)
		if (!read_grant(record, session, key, value))
			return false;
	return true;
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

static bool
read_denial(struct record *record, const char *key, json_t *value)
{
	AUTO_FREE char *path = decode_bytes(key);
	char *identity, *rule, *made = NULL;
	int named;

	if (json_unpack(value, "{sssssbs?s}", "file", &identity, "rule", &rule,
		"named", &named, "made", &made) == -1)
		return damaged(record, key);
	denials_put(&record->denials,
	    &(struct denial){ path, identity, rule, named, made });
	return true;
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

static bool
read_record(struct record *record)
{
	const char *key;
	json_t *value;

	record->file = file_now();
	record->loaded = state_load(RECORD);
	json_object_del(record->loaded, "version");

	json_t *session_grants = json_object_at(record->loaded, "loans");
	json_t *denials = json_object_at(record->loaded, "denials");

	json_object_foreach(session_grants, key, value)
		if (!read_grants(record, key, value))
			return false;
	json_object_foreach(denials, key, value)
		if (!read_denial(record, key, value))
			return false;
	record->originals =
	    json_copy(json_object_at(record->loaded, "originals"));
	return read_grants(
	    record, NULL, json_object_at(record->loaded, "grants"));
}

bool
record_load(struct record *record)
{
	struct record fresh = NO_RECORD;

	if (read_record(&fresh)) {
		record_free(record);
		*record = fresh;
		return true;
	}
	free(record->damage);
	record->damage = xstrdup(fresh.damage);
	record_free(&fresh);
	return false;
}

void
record_edit(struct record *record)
{
	const int lock = state_lock(RECORD);

	record_load(record);
	record->lock = lock;
}

static int
save(const struct record *record)
{
	if (record->damage != NULL) {
		errno = EBADMSG;
		return -1;
	}

	json_auto_t *state = to_json(record);

	return json_equal(state, record->loaded)
	    ? 0
	    : state_try_save(RECORD, state);
}

int
record_try_commit(struct record *record)
{
	const int saved = save(record);

	if (saved == 0)
		record->file = file_now();
	close_fd(&record->lock);
	return saved;
}

bool
record_commit(struct record *record)
{
	if (record_try_commit(record) == 0)
		return true;
	if (record->damage != NULL)
		return say_error("%s", record->damage);
	return say_error(
	    "cannot save %s/%s: %s", you()->state, RECORD, strerror(errno));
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
	free(record->damage);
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
		return S_ISREG(st.st_mode) || S_ISSOCK(st.st_mode) ||
		    S_ISCHR(st.st_mode);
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
