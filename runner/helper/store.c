/*
 * Sessions write to the store, so anything may lie where a step has to go.
 * No link is followed, and what is in the way is moved aside, not lost.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/overlay.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "runner/helper/ledger.h"
#include "runner/helper/store.h"

#define JSON_MAX ((size_t)64 << 20)
#define TRANSCRIPT_MAX ((size_t)512 << 20)
#define GIVEN ".given"
#define GIVEN_LOGIN ".login"
#define KEY "primaryApiKey"
#define LEDGER ".ledger"

/* The ledger of secrets, while this session uses any. */
static int secrets = -1;

static int
move_aside(int folder, const char *name)
{
	AUTO_FREE char *token = random_name();
	AUTO_FREE char *aside = format("%s.aside-%.8s", name, token);

	return renameat(folder, name, folder, aside) == -1 && errno != ENOENT
	    ? -1
	    : 0;
}

/* Afterwards the name is free, or of this type with at least these rights. */
static int
clear_way(int folder, const char *name, mode_t type, mode_t rights)
{
	struct stat st;

	if (fstatat(folder, name, &st, AT_SYMLINK_NOFOLLOW) == -1)
		return errno == ENOENT ? 0 : -1;
	if ((st.st_mode & S_IFMT) != type)
		return move_aside(folder, name);
	return (st.st_mode & rights) == rights
	    ? 0
	    : fchmodat(folder, name, rights, AT_SYMLINK_NOFOLLOW);
}

static int
open_folder(int store, const char *path)
{
	if (*path == '\0')
		return fcntl(store, F_DUPFD_CLOEXEC, 0);

	AUTO_FREE char *above = path_parent(path);
	AUTO_CLOSE int parent = open_folder(store, above);
	const char *name = path_name(path);

	if (parent == -1 || clear_way(parent, name, S_IFDIR, S_IRWXU) == -1)
		return -1;
	return make_beneath(parent, name, S_IRWXU);
}

static int
put_file(int folder, const char *name, const char *text)
{
	const mode_t mode = S_IRUSR | S_IWUSR;

	if (clear_way(folder, name, S_IFREG, mode) == -1)
		return -1;

	AUTO_FREE char *old = read_beneath(folder, name, strlen(text), NULL);

	return old != NULL && equal(old, text)
	    ? 0
	    : replace_copy(folder, name, text, mode);
}

static int
put_bytes(int folder, const char *name, const char *hex)
{
	const mode_t mode = S_IRUSR | S_IWUSR;
	const size_t size = strlen(hex) / 2;
	AUTO_FREE char *bytes = xcalloc(size + 1, 1);
	size_t length;

	for (size_t i = 0; i < size; i++) {
		const char pair[] = { hex[2 * i], hex[2 * i + 1], '\0' };

		bytes[i] = (char)strtoul(pair, NULL, 16);
	}
	if (clear_way(folder, name, S_IFREG, mode) == -1)
		return -1;

	AUTO_FREE char *old = read_beneath(folder, name, size, &length);

	return old != NULL && length == size && memcmp(old, bytes, size) == 0
	    ? 0
	    : replace_file(folder, name, bytes, size, mode);
}

static int
put_link(int folder, const char *name, const char *target)
{
	AUTO_FREE char *old = read_link(folder, name);

	if (old != NULL && equal(old, target))
		return 0;
	if (old != NULL && unlinkat(folder, name, 0) == -1 && errno != ENOENT)
		return -1;
	if (*target == '\0')
		return 0;
	if (clear_way(folder, name, S_IFLNK, 0) == -1)
		return -1;
	/* Another launch may be doing the same. */
	return symlinkat(target, folder, name) == -1 && errno != EEXIST ? -1
									: 0;
}

/*
 * Lays the given members over a JSON file. Those of the last launch are kept
 * beside it, to tell them from what a session has changed.
 */
static int
put_json(int folder, const char *name, const char *given, const char *suffix)
{
	AUTO_FREE char *record = format("%s%s", name, suffix);

	if (clear_way(folder, name, S_IFREG, S_IRUSR | S_IWUSR) == -1)
		return -1;

	AUTO_FREE char *saved = read_beneath(folder, name, JSON_MAX, NULL);
	AUTO_FREE char *before = read_beneath(folder, record, JSON_MAX, NULL);
	AUTO_FREE char *text =
	    saved != NULL ? overlay(saved, before, given) : NULL;

	if (text == NULL && move_aside(folder, name) == -1)
		return -1;
	if (put_file(folder, name, text != NULL ? text : given) == -1)
		return -1;
	return put_file(folder, record, given);
}

/*
 * A Console login is a key in ~/.claude.json. This returns a JSON object that
 * holds only that key.
 */
static char *
login_in(int store, const char *path)
{
	AUTO_FREE char *text = read_beneath(store, path, JSON_MAX, NULL);
	json_auto_t *key = member_value(member_text(text, KEY));
	json_auto_t *login =
	    json_pack("{sO*}", KEY, json_is_string(key) ? key : NULL);

	return json_text(login, 0);
}

static int
put_login(int store, int folder, const char *name, const char *shared)
{
	AUTO_FREE char *login = login_in(store, shared);

	return put_json(folder, name, login, GIVEN_LOGIN);
}

static int
take_step(int store, const struct step *step)
{
	const char *name = path_name(step->path);
	AUTO_FREE char *parent = path_parent(step->path);
	AUTO_CLOSE int folder = open_folder(
	    store, step->kind == STORE_FOLDER ? step->path : parent);

	if (folder == -1)
		return -1;
	switch (step->kind) {
	case STORE_FILE:
	case STORE_SECRET:
		return put_file(folder, name, step->value);
	case STORE_BYTES:
		return put_bytes(folder, name, step->value);
	case STORE_LINK:
		return put_link(folder, name, step->value);
	case STORE_JSON:
		return put_json(folder, name, step->value, GIVEN);
	case STORE_LOGIN:
		return put_login(store, folder, name, step->value);
	default:
		return 0;
	}
}

static int
store_open(const struct request *request)
{
	return open(
	    request->settings[SET_STORE], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void
remove_secret(int folder, const char *name)
{
	if (unlinkat(folder, name, 0) == -1 && errno != ENOENT)
		warning_errno("cannot remove the session's copy of %s", name);
}

/* Returns the ledger's path, at which there is now a plain file or none. */
static char *
ready_ledger(const char *store, int top)
{
	AUTO_CLOSE int folder = open_folder(top, GIVEN_FOLDER);
	char *ledger = path_join(store, GIVEN_FOLDER "/" LEDGER);

	if (folder == -1 ||
	    clear_way(folder, LEDGER, S_IFREG, S_IRUSR | S_IWUSR) == -1)
		die_errno("%s", ledger);
	return ledger;
}

void
store_prepare(const struct request *request)
{
	const char *path = request->settings[SET_STORE];

	umask(S_IRWXG | S_IRWXO);

	AUTO_CLOSE int store =
	    make_folders(path, S_IRWXU) == 0 ? store_open(request) : -1;

	if (store == -1)
		die_errno("%s", path);

	AUTO_FREE char *ledger = ready_ledger(path, store);

	/* A session that was killed has left its secrets. */
	ledger_clear(ledger, path, remove_secret);
	for (size_t i = 0; i < request->store.count; i++) {
		const struct step *step = &request->store.items[i];

		if (step->kind == STORE_SECRET && secrets == -1)
			secrets = ledger_open(ledger);
		if (step->kind == STORE_SECRET)
			ledger_add(secrets, step->path);
		if (take_step(store, step) == -1)
			die_errno("cannot prepare %s/%s", path, step->path);
	}
}

void
store_put(const struct request *request, const char *path, const char *text)
{
	AUTO_CLOSE int store = store_open(request);

	if (store != -1)
		take_step(store,
		    &(struct step){ STORE_FILE, (char *)path, (char *)text });
}

static int
put_copy(int folder, const char *name, int file)
{
	struct stat yours, copy;

	if (clear_way(folder, name, S_IFREG, S_IRUSR | S_IWUSR) == -1 ||
	    fstat(file, &yours) == -1)
		return -1;

	const bool copied =
	    fstatat(folder, name, &copy, AT_SYMLINK_NOFOLLOW) == 0;

	if (copied && copy.st_size >= yours.st_size)
		return 0;

	AUTO_FREE char *text = read_fd(file, TRANSCRIPT_MAX, NULL);
	AUTO_FREE char *old = copied
	    ? read_beneath(folder, name, TRANSCRIPT_MAX, NULL)
	    : xstrdup("");

	if (text == NULL || old == NULL)
		return -1;
	if (after(text, old) == NULL)
		return 0;
	if (replace_copy(folder, name, text, S_IRUSR | S_IWUSR) == -1)
		return -1;
	/* --continue goes by these times. */
	return utimensat(folder, name,
	    (struct timespec[]){ yours.st_atim, yours.st_mtim },
	    AT_SYMLINK_NOFOLLOW);
}

void
store_copy(const struct request *request, const char *path, int file)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int store = store_open(request);
	AUTO_CLOSE int folder = store != -1 ? open_folder(store, parent) : -1;

	if (folder == -1 || put_copy(folder, path_name(path), file) == -1)
		warning_errno(
		    "cannot copy the conversation %s", path_name(path));
}

/* Only a login or a logout in this session changes what is shared. */
static void
share_login(int store, const struct step *step)
{
	AUTO_FREE char *record = format("%s" GIVEN_LOGIN, step->path);
	AUTO_FREE char *text = read_beneath(store, step->path, JSON_MAX, NULL);

	/* A file that is missing or damaged does not count as a logout. */
	if (member_text(text, "hasCompletedOnboarding") == NULL)
		return;

	AUTO_FREE char *before = login_in(store, record);
	AUTO_FREE char *now = login_in(store, step->path);

	if (!equal(before, now) &&
	    take_step(store, &(struct step){ STORE_FILE, step->value, now }) ==
		-1)
		warning_errno("other projects will not have this login");
}

void
store_finish(const struct request *request)
{
	const char *path = request->settings[SET_STORE];
	AUTO_CLOSE int store = store_open(request);

	if (store == -1)
		return;
	for (size_t i = 0; i < request->store.count; i++)
		if (request->store.items[i].kind == STORE_LOGIN)
			share_login(store, &request->store.items[i]);

	AUTO_FREE char *ledger = ready_ledger(path, store);

	close_fd(&secrets);
	ledger_clear(ledger, path, remove_secret);
}
