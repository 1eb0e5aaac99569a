#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "network/allowlist.h"
#include "runner/plan/image/linux/contents.h"
#include "runner/plan/variables.h"

#define LINES_MAX 1000
#define FILES_MAX 200
#define SOURCES_MAX 64

/* Files, or folders of them: apt, apk, dnf, zypper and pacman. */
static const char *const source_lists[] = { "etc/apt/sources.list",
	"etc/apt/sources.list.d", "etc/apt/mirrors", "etc/apk/repositories",
	"etc/yum.repos.d", "etc/zypp/repos.d", "etc/pacman.d/mirrorlist" };

const char *
image_shell(const struct image *image)
{
	if (image_has(image, "/bin/bash"))
		return "/bin/bash";
	return "/bin/sh";
}

static char *
unquoted(char *value)
{
	const size_t length = strlen(value);

	if (length < 2 || strchr("\"'", *value) == NULL ||
	    value[length - 1] != *value)
		return value;
	value[length - 1] = '\0';
	return value + 1;
}

/* Which account Claude uses, and where it sends its key, is yours to say. */
static bool
image_may_set(const char *name)
{
	return words_match(WORDS("[A-Za-z_]*"), name) &&
	    !words_match(WORDS("*[!A-Za-z0-9_]*", "CLAUDE*"), name) &&
	    (!variable_is_listed(name) ||
		words_match(WORDS("PATH", "LANG", "LC_*", "TZ"), name));
}

/* The image has neither your programs nor your locales. */
static void
forget_host(struct request *request)
{
	struct strings kept = { 0 };

	for (size_t i = 0; i < request->environment.count; i++)
		if (!words_match(WORDS("PATH=*", "LANG=*", "LC_*"),
			request->environment.items[i]))
			strings_add(&kept, request->environment.items[i]);
	strings_free(&request->environment);
	request->environment = kept;
}

void
image_variables(const struct image *image, struct request *request)
{
	AUTO_STRINGS struct strings lines = { 0 };

	image_lines(image, "etc/environment", &lines);
	if (lines.count > LINES_MAX)
		die("the image's /etc/environment has over %d lines",
		    LINES_MAX);
	forget_host(request);
	/* The last line for a name counts. */
	for (size_t i = lines.count; i-- > 0;) {
		char *name = trim(lines.items[i]), *value = strchr(name, '=');

		if (value == NULL)
			continue;
		*value++ = '\0';
		if (image_may_set(name) &&
		    request_getenv(request, name) == NULL)
			request_setenv(request, name, unquoted(value));
	}
	if (request_getenv(request, "PATH") == NULL)
		request_setenv(request, "PATH", USUAL_PATH);
	if (request_getenv(request, "LANG") == NULL)
		request_setenv(request, "LANG", "C.UTF-8");
	request_setenv(request, "SHELL", image_shell(image));
}

/*
 * Allows a source's host if it is a plain name with no port. With an address or
 * a port, the image could open a service of this machine to itself.
 */
static void
add_source(const char *url, struct strings *hosts)
{
	AUTO_FREE char *host = xstrndup(url, strcspn(url, "/ \t"));
	const char *dot = strrchr(host, '.');
	struct allowlist trial = { 0 };
	AUTO_FREE char *fault = allowlist_add(&trial, host);

	allowlist_free(&trial);
	if (fault == NULL && dot != NULL &&
	    words_match(WORDS(".[A-Za-z]*"), dot) &&
	    !words_match(WORDS("*[!A-Za-z0-9.-]*", "*.localhost"), host) &&
	    hosts->count < SOURCES_MAX)
		strings_add_once(hosts, host);
}

static void
add_sources(const struct image *image, const char *path, struct strings *hosts)
{
	AUTO_STRINGS struct strings lines = { 0 };

	image_lines(image, path, &lines);
	for (size_t i = 0; i < lines.count; i++) {
		char *line = lines.items[i];

		line[strcspn(line, "#")] = '\0';
		for (; (line = strstr(line, "://")) != NULL; line++)
			add_source(line + strlen("://"), hosts);
	}
}

void
image_sources(const struct image *image, struct strings *hosts)
{
	for (size_t i = 0; i < COUNT(source_lists); i++) {
		AUTO_CLOSE int folder = open_beneath(
		    image->root, source_lists[i], O_RDONLY | O_DIRECTORY);
		AUTO_STRINGS struct strings names = { 0 };

		if (folder == -1 || list_folder(folder, &names) == -1)
			add_sources(image, source_lists[i], hosts);
		for (size_t j = 0; j < names.count && j < FILES_MAX; j++) {
			AUTO_FREE char *path =
			    path_join(source_lists[i], names.items[j]);

			add_sources(image, path, hosts);
		}
	}
}
