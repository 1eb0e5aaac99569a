#include <string.h>

#include "access/grants/devices.h"
#include "access/grants/special.h"
#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/text.h"

#define AGENT "an agent that holds your keys"
#define DESKTOP "a service of your desktop"
#define ENGINE "a container engine, which can mount your files"
#define SHELL "a terminal or editor, which runs commands as you"

/*
 * A socket does not say what serves it. These are known by their usual paths,
 * and by the variables that name them or their folders.
 */
static const struct {
	const char *patterns, *variables, *danger;
} servers[] = {
	{ "*/ssh-*/agent.* */*agent.sock */*agent.socket */*agent.ssh "
	  "*/S.gpg-agent* */S.scdaemon */S.dirmngr */S.keyboxd "
	  "*/com.apple.launchd.*",
	    "SSH_AUTH_SOCK GNUPGHOME", AGENT },
	{ "*/docker*.sock */podman*.sock */containerd*.sock */.docker/*",
	    "DOCKER_HOST CONTAINER_HOST", ENGINE },
	{ "*/tmux-[0-9]*/* */screen/S-* */emacs[0-9]*/* */nvim.*/* "
	  "*/vscode-*.sock",
	    "TMUX NVIM KITTY_LISTEN_ON VSCODE_IPC_HOOK_CLI", SHELL },
	{ "*/.X11-unix/* */.ICE-unix/* */wayland-[0-9]* "
	  "/tmp/dbus-* */dbus/*",
	    "XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS WAYLAND_DISPLAY DISPLAY",
	    DESKTOP },
};

/* A value is a path, or holds some, as unix:path=/a/b,guid=1 does. */
static bool
variable_names(const char *variable, const char *path)
{
	AUTO_STRINGS struct strings parts = { 0 };

	strings_split(&parts, env(variable), ",;");
	for (size_t i = 0; i < parts.count; i++) {
		const char *named = strchr(parts.items[i], '/');
		AUTO_FREE char *real =
		    named != NULL ? path_resolve(named) : NULL;

		if (real != NULL && path_within(path, real))
			return true;
	}
	return false;
}

static const char *
socket_danger(const char *path, const struct stat *st)
{
	for (size_t i = 0; i < COUNT(servers); i++) {
		AUTO_STRINGS struct strings patterns = { 0 }, variables = { 0 };

		strings_split(&patterns, servers[i].patterns, " ");
		strings_split(&variables, servers[i].variables, " ");
		if (words_match(strings_words(&patterns), path))
			return servers[i].danger;
		for (size_t j = 0; j < variables.count; j++)
			if (variable_names(variables.items[j], path))
				return servers[i].danger;
	}
	if (st->st_uid == 0)
		return "a service of root's";
	return st->st_nlink > 1 ? "a socket that has another name too" : NULL;
}

bool
special_check(const char *path, const struct stat *st)
{
	const char *danger = S_ISSOCK(st->st_mode) ? socket_danger(path, st)
	    : S_ISCHR(st->st_mode)		   ? device_danger(st->st_rdev)
						   : "a whole disk";

	return danger == NULL ||
	    say_error("%s cannot be allowed: it would give the session %s",
		path, danger);
}
