#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/run.h"
#include "base/say.h"
#include "runner/ask/direct.h"

/* git has put its own folder first on the PATH, and spawn() does not look
 * there. */
#define SESSION_GIT "/bin/sh", "-c", "exec git \"$@\"", "git"

bool
is_http(const char *url)
{
	return words_match(WORDS("http://*", "https://*"), url);
}

char *
git_value(const char *key)
{
	char *value;

	capture(WORDS(SESSION_GIT, "config", "--get", key),
	    &(struct run_options){ .no_input = true }, &value, NULL);
	value[strcspn(value, "\n")] = '\0';
	return value;
}

int
direct_http(const char *remote, const char *url)
{
	return run(WORDS(SESSION_GIT, "remote-http", remote, url), NULL);
}

static char *
ssh_command(void)
{
	if (env("GIT_SSH_COMMAND") != NULL)
		return xstrdup(env("GIT_SSH_COMMAND"));

	AUTO_FREE char *set = git_value("core.sshCommand");

	if (*set != '\0')
		return xstrdup(set);
	return shell_quote(env("GIT_SSH") != NULL ? env("GIT_SSH") : "ssh");
}

/* Adds the port, if there is one, and then the host without any brackets. */
static void
add_host(struct strings *argv, char *host)
{
	AUTO_STRINGS struct strings parts = { 0 };
	char *colon = strrchr(host, ':');

	if (colon != NULL && strchr(colon, ']') == NULL) {
		*colon = '\0';
		if (colon[1] != '\0')
			strings_add_all(argv, WORDS("-p", colon + 1));
	}
	strings_split(&parts, host, "[]");
	strings_add(argv, "--");
	strings_take(argv, strings_join(&parts, ""));
}

/* The URL is ssh://HOST[:PORT]/PATH, or HOST:PATH. */
static int
over_ssh(const char *command, const char *url, const char *service)
{
	const char *scheme = strstr(url, "://");
	const char *host = scheme != NULL ? scheme + strlen("://") : url;
	const char *bracket = strchr(host, ']');
	const char *end = scheme != NULL
	    ? host + strcspn(host, "/")
	    : strchr(bracket != NULL ? bracket : host, ':');

	if (end == NULL)
		die("%s names no path", url);

	AUTO_FREE char *authority = xstrndup(host, (size_t)(end - host));
	const char *path = end + (scheme == NULL || after(end, "/~") != NULL);
	AUTO_STRINGS struct strings argv = { 0 };

	if (strchr(path, '\'') != NULL)
		die("%s has a quote in its path; use the URL in place of the remote's name",
		    url);
	strings_add_all(&argv, WORDS("/bin/sh", "-c"));
	strings_addf(&argv, "%s \"$@\"", command);
	strings_add_all(&argv, WORDS("ssh", "-o", "SendEnv=GIT_PROTOCOL"));
	add_host(&argv, authority);
	strings_addf(&argv, "%s '%s'", service, path);
	return run(strings_words(&argv), NULL);
}

int
direct_connect(const char *url, const char *service)
{
	const char *file = after(url, "file://");
	AUTO_FREE char *command = ssh_command();

	if (unsetenv("GIT_DIR") == -1 || unsetenv("GIT_WORK_TREE") == -1 ||
	    (equal(service, "git-upload-pack") &&
		setenv("GIT_PROTOCOL", "version=2", 1) == -1))
		die_errno("setenv");
	if (file != NULL || url[strcspn(url, ":/")] != ':')
		return run(WORDS(SESSION_GIT, service + strlen("git-"),
			       file != NULL ? file : url),
		    NULL);
	if (strstr(url, "://") != NULL && strstr(url, "ssh") == NULL)
		die("a session reaches %s only by that URL, and not by the remote's name",
		    url);
	return over_ssh(command, url, service);
}
