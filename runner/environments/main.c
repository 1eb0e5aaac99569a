/*
 * libexec/environment, the process that keeps the runner's images. It runs as
 * the runner, outside any view, and serves one request of claude-safe-env or
 * the launcher.
 */
#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/signals.h"
#include "base/state.h"
#include "channel/image.h"
#include "channel/message.h"
#include "channel/sudo.h"
#include "runner/environments/image_store.h"
#include "runner/environments/podman.h"
#include "runner/sandbox/linux/children.h"

#define ABOUT "about.json"
#define VARIABLES_MAX ((size_t)1 << 20)

/* The one request that we serve. refuse() has to find these to clear up. */
static int caller = -1;
static struct folder store, old = { .fd = -1 }, draft = { .fd = -1 };
static struct podman podman = { .store = &store, .scratch.fd = -1 };

static _Noreturn void
leave(int status)
{
	close_fd(&old.fd);
	close_fd(&draft.fd);
	podman_clear_up(&podman);
	exit(status);
}

void
refuse(const char *text, ...)
{
	va_list arguments;

	va_start(arguments, text);
	message_send(caller, MSG_REFUSED, WORDS(vformat(text, arguments)), -1);
	va_end(arguments);
	leave(1);
}

static void
answer(const char *const *words, int fd)
{
	if (message_send(caller, MSG_ANSWER, words, fd) == -1)
		leave(1);
}

static void
hand_over(const struct folder *folder)
{
	AUTO_FREE char *root = path_join(folder->path, "root");

	answer(WORDS(root, podman.namespace != NULL ? podman.namespace : ""),
	    folder->fd);
}

static json_t *
about(const struct folder *folder)
{
	AUTO_FREE char *path = path_join(folder->path, ABOUT);

	return state_load_path(path);
}

static int
open_etc(void)
{
	const int etc =
	    open_beneath(draft.fd, "root/etc", O_RDONLY | O_DIRECTORY);

	if (etc == -1)
		refuse("the image has no folder /etc, so it is not a system's "
		       "root; nothing was changed");
	return etc;
}

/*
 * Removes what an image could use against us. bubblewrap would follow a link
 * where the root shell has a mount point, and ld.so.preload would put the
 * image's code into init, before seccomp.
 */
static void
make_safe(void)
{
	static const char script[] = "cd \"$1/root\"; chmod 755 . etc; "
				     "rm -rf .host .mask dev proc run sys tmp "
				     "etc/ld.so.preload";
	AUTO_CLOSE int etc = open_etc();

	free(namespace_run(
	    &podman, WORDS("sh", "-ec", script, "sh", draft.path)));
}

static void
add_variables(const char *lines)
{
	AUTO_CLOSE int etc = open_etc();
	AUTO_FREE char *before =
	    read_beneath(etc, "environment", VARIABLES_MAX, NULL);
	AUTO_FREE char *text =
	    format("%s\n%s", before != NULL ? before : "", lines);

	if (strchr(lines, '=') != NULL &&
	    replace_file(etc, "environment", text, strlen(text), 0644) == -1)
		refuse("the image's /etc/environment: %s", strerror(errno));
}

static void
describe_draft(const char *origin)
{
	AUTO_FREE char *size =
	    namespace_run(&podman, WORDS("du", "-sk", draft.path));
	json_auto_t *facts = old.fd != -1 ? about(&old) : json_object();
	AUTO_FREE char *date = time_text(time(NULL));

	json_put(facts, "size", json_integer(strtoll(size, NULL, 10) * 1024));
	json_put(facts, "saved", json_string(date));
	if (origin != NULL)
		json_put(facts, "origin", json_display(origin));

	AUTO_FREE char *text = state_text(facts);

	if (replace_file(draft.fd, ABOUT, text, strlen(text), 0644) == -1)
		refuse("cannot save: %s", strerror(errno));
}

/*
 * Hands the draft to the caller, and saves it if the caller asks for that. If
 * the caller hangs up instead, the draft is dropped.
 */
static void
await_save(const char *name)
{
	AUTO_MESSAGE struct message save = NO_MESSAGE;

	hand_over(&draft);
	if (message_receive(caller, &save, REQUEST_MAX) != 1 ||
	    save.kind != MSG_STORE)
		return;
	make_safe();
	describe_draft(strings_words(&save.words)[0]);
	image_store_move(&store, name, old.fd != -1 ? &old : NULL, &draft);
	answer(NULL, -1);
}

/* The words are the name, the origin, and variables for podman. */
static void
create(const char *const *words, int tarball)
{
	if (image_store_has(&store, words[0]))
		refuse("%s exists; to start afresh: claude-safe-env remove %s",
		    words[0], words[0]);
	podman_begin(&podman, words + 2);
	draft = image_store_new(&store);

	AUTO_FREE char *root = path_join(draft.path, "root");
	AUTO_FREE char *variables =
	    podman_unpack(&podman, words[1], tarball, root);

	children_end();
	make_safe();
	add_variables(variables);
	await_save(words[0]);
}

static void
copy(const char *name)
{
	old = image_store_find(&store, name);

	AUTO_CLOSE int turn = open_beneath(old.fd, ABOUT, O_RDONLY);
	AUTO_FREE char *root = path_join(old.path, "root");

	if (flock(turn, LOCK_EX | LOCK_NB) == -1)
		refuse("%s has a root shell open; leave that one first", name);
	podman_begin(&podman, WORDS(NULL));
	children_end();
	draft = image_store_new(&store);
	free(namespace_run(
	    &podman, WORDS("cp", "-a", "--reflink=auto", root, draft.path)));
	make_safe();
	await_save(name);
}

static void
list(void)
{
	AUTO_STRINGS struct strings names = { 0 };

	image_store_names(&store, &names);
	for (size_t i = 0; i < names.count; i++) {
		struct folder folder = image_store_find(&store, names.items[i]);
		json_auto_t *facts = about(&folder);

		json_object_del(facts, "version");
		json_put(facts, "name", json_string(names.items[i]));

		AUTO_FREE char *text = json_text(facts, JSON_SORT_KEYS);

		answer(WORDS(text), -1);
		close_fd(&folder.fd);
		free(folder.path);
	}
	answer(NULL, -1);
}

static void
remove_image(const char *name)
{
	old = image_store_find(&store, name);
	podman_begin(&podman, WORDS(NULL));
	image_store_move(&store, name, &old, NULL);
	answer(NULL, -1);
}

int
main(int argc, char **argv)
{
	static struct message request = NO_MESSAGE;
	uid_t person;

	say_as("claude-safe-env", 1);
	podman.caller = caller = helper_connect(argc, argv, &person);
	signals_set(SIGNALS(SIGPIPE), SIG_IGN);
	umask(022);
	if (message_receive(caller, &request, REQUEST_MAX) != 1)
		return 1;

	const char *const *words = strings_words(&request.words);
	const size_t count = request.words.count;

	image_store_open(&store);
	if (count == 1 && equal(words[0], "list"))
		list();
	else if (count < 2 || !is_image_name(words[1]))
		refuse("malformed request");
	else if (equal(words[0], "open")) {
		old = image_store_find(&store, words[1]);
		hand_over(&old);
	} else if (equal(words[0], "create") && count > 2)
		create(words + 1, request.fd);
	else if (equal(words[0], "copy"))
		copy(words[1]);
	else if (equal(words[0], "remove"))
		remove_image(words[1]);
	leave(0);
}
