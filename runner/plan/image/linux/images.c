#include <sys/syscall.h>

#include <fcntl.h>
#include <linux/openat2.h>
#include <unistd.h>

#include "base/file.h"
#include "base/linux/subids.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "channel/message.h"
#include "runner/plan/image/linux/images.h"

#define TEXT_MAX ((size_t)4 << 20)

bool
runner_has_subids(void)
{
	return has_subids(runner()->name, runner()->uid);
}

/*
 * Starts libexec/environment and sends it a request. It is detached from the
 * terminal, which a root shell's own sudo will want.
 */
static struct helper
ask(const char *const *words, int fd)
{
	if (words[1] != NULL && !is_image_name(words[1]))
		die("%s is no name for an environment: use up to %d letters, "
		    "digits, dots, dashes and underscores",
		    words[1], NAME_LENGTH_MAX);

	const struct helper helper = helper_as_runner("environment",
	    &(struct run_options){
		.folder = "/", .no_input = true, .detached = true });

	if (message_send(helper.socket, MSG_REQUEST, words, fd) == -1)
		die_errno("cannot reach the runner");
	return helper;
}

/* The helper clears up when we hang up. */
static void
hang_up(struct helper *helper)
{
	close_fd(&helper->socket);
	wait_for(helper->pid);
}

static void
hear(struct helper *helper, struct message *answer)
{
	const int heard = message_receive(helper->socket, answer, REPLY_MAX);

	if (heard == 1 && answer->kind == MSG_ANSWER)
		return;
	hang_up(helper);
	if (heard == 1 && answer->words.count == 1)
		die("%s", answer->words.items[0]);
	die("the runner's helper ended early; see claude-safe-env list");
}

static void
receive(struct image *image, const char *const *words, int fd)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;

	image->helper = ask(words, fd);
	hear(&image->helper, &answer);
	image->hold = steal_fd(&answer.fd);
	image->root = open_beneath(image->hold, "root", O_RDONLY | O_DIRECTORY);
	if (image->root == -1 || answer.words.count != 2)
		die_errno("cannot read the environment %s", words[1]);
	image->tree = xstrdup(answer.words.items[0]);
	image->namespace = xstrdup(answer.words.items[1]);
}

void
image_open(struct image *image, const char *name)
{
	receive(image, WORDS("open", name), -1);
	hang_up(&image->helper);
}

void
image_create(
    struct image *image, const char *name, const char *origin, int tarball)
{
	AUTO_STRINGS struct strings words = { 0 };

	strings_add_all(&words, WORDS("create", name, origin));
	for (const char *const *variable = WORDS("https_proxy", "HTTPS_PROXY",
		 "http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY");
	     *variable != NULL; variable++)
		if (env(*variable) != NULL)
			strings_addf(
			    &words, "%s=%s", *variable, env(*variable));
	receive(image, strings_words(&words), tarball);
}

void
image_copy(struct image *image, const char *name)
{
	receive(image, WORDS("copy", name), -1);
}

void
image_save(struct image *image, const char *origin)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;

	close_fd(&image->hold);
	/* If the helper is gone, hear() says so. */
	message_send(image->helper.socket, MSG_STORE, WORDS(origin), -1);
	hear(&image->helper, &answer);
	image_drop(image);
}

void
image_drop(struct image *image)
{
	close_fd(&image->root);
	close_fd(&image->hold);
	hang_up(&image->helper);
}

void
image_remove(const char *name)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;
	struct helper helper = ask(WORDS("remove", name), -1);

	hear(&helper, &answer);
	hang_up(&helper);
}

json_t *
images_list(void)
{
	AUTO_MESSAGE struct message answer = NO_MESSAGE;
	struct helper helper = ask(WORDS("list"), -1);
	json_t *list = json_array();

	for (hear(&helper, &answer); answer.words.count == 1;
	     hear(&helper, &answer))
		json_push(list, json_loads(answer.words.items[0], 0, NULL));
	hang_up(&helper);
	return list;
}

void
image_lines(const struct image *image, const char *path, struct strings *lines)
{
	AUTO_FREE char *text = read_beneath(image->root, path, TEXT_MAX, NULL);

	strings_split(lines, text, "\r\n");
}

bool
image_has(const struct image *image, const char *path)
{
	const struct open_how how = { .flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT };
	AUTO_CLOSE int fd =
	    (int)syscall(SYS_openat2, image->root, path, &how, sizeof(how));

	return fd != -1;
}
