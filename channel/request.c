#include <inttypes.h>
#include <stdlib.h>

#include "base/say.h"
#include "channel/message.h"
#include "channel/request.h"

void
request_set(struct request *request, enum setting setting, const char *value)
{
	free(request->settings[setting]);
	request->settings[setting] = *value != '\0' ? xstrdup(value) : NULL;
}

void
request_set_number(
    struct request *request, enum setting setting, uint64_t number)
{
	AUTO_FREE char *text = format("%" PRIu64, number);

	request_set(request, setting, text);
}

uint64_t
request_number(const struct request *request, enum setting setting)
{
	const char *text = request->settings[setting];
	uint64_t number = 0;

	if (text != NULL && !parse_number(text, UINT64_MAX, &number))
		die("malformed request");
	return number;
}

static const char *
value_of(const char *variable, const char *name)
{
	const char *rest = after(variable, name);

	return rest != NULL ? after(rest, "=") : NULL;
}

void
request_setenv(struct request *request, const char *name, const char *value)
{
	struct strings others = { 0 };

	for (size_t i = 0; i < request->environment.count; i++)
		if (value_of(request->environment.items[i], name) == NULL)
			strings_add(&others, request->environment.items[i]);
	if (value != NULL)
		strings_addf(&others, "%s=%s", name, value);
	strings_free(&request->environment);
	request->environment = others;
}

const char *
request_getenv(const struct request *request, const char *name)
{
	const char *value = NULL;

	for (size_t i = 0; i < request->environment.count && value == NULL; i++)
		value = value_of(request->environment.items[i], name);
	return value;
}

void
steps_add(
    struct steps *steps, unsigned kind, const char *path, const char *value)
{
	steps->items =
	    xreallocarray(steps->items, steps->count + 1, sizeof(struct step));
	steps->items[steps->count++] = (struct step){ kind, xstrdup(path),
		xstrdup(value != NULL ? value : path) };
}

static int
send_list(int socket, const struct strings *list)
{
	return message_send(socket, MSG_REQUEST, strings_words(list), -1);
}

static int
send_steps(int socket, const struct steps *steps)
{
	AUTO_STRINGS struct strings words = { 0 };

	for (size_t i = 0; i < steps->count; i++) {
		strings_addf(&words, "%u", steps->items[i].kind);
		strings_add(&words, steps->items[i].path);
		strings_add(&words, steps->items[i].value);
	}
	return send_list(socket, &words);
}

int
request_send(int socket, const struct request *request)
{
	AUTO_STRINGS struct strings settings = { 0 };

	strings_add(&settings, PACKAGE_VERSION);
	for (size_t i = 0; i < SETTINGS; i++)
		strings_add(&settings,
		    request->settings[i] != NULL ? request->settings[i] : "");
	if (send_list(socket, &settings) == -1 ||
	    send_list(socket, &request->argv) == -1 ||
	    send_list(socket, &request->environment) == -1 ||
	    send_steps(socket, &request->view) == -1 ||
	    send_steps(socket, &request->expected) == -1 ||
	    send_steps(socket, &request->links) == -1)
		return -1;
	return send_steps(socket, &request->store);
}

static struct strings
receive_list(int socket)
{
	struct message message = NO_MESSAGE;

	if (message_receive(socket, &message, REQUEST_MAX) != 1 ||
	    message.kind != MSG_REQUEST)
		die("the request did not arrive");
	close_fd(&message.fd);
	return message.words;
}

static void
receive_steps(int socket, struct steps *steps, unsigned kinds)
{
	AUTO_STRINGS struct strings words = receive_list(socket);
	uint64_t kind;

	for (size_t i = 0; i < words.count; i += 3) {
		if (i + 3 > words.count ||
		    !parse_number(words.items[i], kinds - 1, &kind))
			die("malformed request");
		steps_add(steps, (unsigned)kind, words.items[i + 1],
		    words.items[i + 2]);
	}
}

void
request_receive(int socket, struct request *request)
{
	AUTO_STRINGS struct strings settings = receive_list(socket);

	if (settings.count != SETTINGS + 1 ||
	    !equal(settings.items[0], PACKAGE_VERSION))
		die("two versions of claude-safe are mixed; install it again");
	for (unsigned i = 0; i < SETTINGS; i++)
		request_set(request, i, settings.items[i + 1]);
	request->argv = receive_list(socket);
	request->environment = receive_list(socket);
	receive_steps(socket, &request->view, VIEW_KINDS);
	receive_steps(socket, &request->expected, 1);
	receive_steps(socket, &request->links, 1);
	receive_steps(socket, &request->store, STORE_KINDS);
	if (request->argv.count == 0 || request->settings[SET_FOLDER] == NULL)
		die("malformed request");
}

void
request_limits(
    const struct request *request, struct rlimit limits[RLIM_NLIMITS])
{
	AUTO_STRINGS struct strings words = { 0 };
	uint64_t soft, hard;

	strings_split(&words, request->settings[SET_LIMITS], " ");
	for (size_t i = 0; i < RLIM_NLIMITS; i++) {
		if (2 * i + 1 >= words.count ||
		    !parse_number(words.items[2 * i], UINT64_MAX, &soft) ||
		    !parse_number(words.items[2 * i + 1], UINT64_MAX, &hard))
			die("malformed request");
		limits[i] = (struct rlimit){ soft, hard };
	}
}
