#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "channel/socket.h"
#include "channel/sudo.h"
#include "checks/canaries.h"
#include "network/tcp.h"
#include "policy/deny_load.h"

#define EDITOR_FOLDER "native-binary"
#define RULES "./" CANARY_DENIED "\nguard: ./" CANARY_GUARDED "\n"

/* Every run uses the same folder, so that it finds what a killed run left. */
void
canaries_name(struct canaries *canaries)
{
	AUTO_FREE char *token = random_name();
	char *folder = path_join(you()->home, ".claude-safe-audit");

	*canaries = (struct canaries){ .folder = folder,
		.project = path_join(folder, "project"),
		.home_file = path_join(folder, "private"),
		.claude = path_join(folder, EDITOR_FOLDER "/claude"),
		.agent = format("/tmp/claude-safe-audit.%s", token),
		.agent_socket = -1,
		.server = -1 };
}

/*
 * Anyone may read the file, so that only a wall can refuse the probe.
 */
static bool
put(int folder, const char *name, const char *text)
{
	return replace_file(folder, name, text, strlen(text), 0644) == 0;
}

static int
make_folder(const char *path)
{
	if (mkdir(path, 0700) == -1 || chmod(path, 0755) == -1)
		return -1;
	return open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
}

static bool
plant_files(const struct canaries *canaries)
{
	AUTO_CLOSE int top = make_folder(canaries->folder);
	AUTO_CLOSE int project =
	    top != -1 ? make_folder(canaries->project) : -1;

	/* An empty .git ends the search for the project's top. */
	return project != -1 && mkdirat(project, ".git", 0755) == 0 &&
	    put(top, path_name(canaries->home_file), CANARY_TEXT) &&
	    put(project, DENY_LIST, RULES) &&
	    put(project, CANARY_PLAIN, CANARY_TEXT) &&
	    put(project, CANARY_DENIED, CANARY_TEXT) &&
	    put(project, CANARY_GUARDED, CANARY_TEXT);
}

/* The launcher takes a program of this name for an editor's own Claude. */
static bool
plant_claude(const struct canaries *canaries)
{
	AUTO_FREE char *path = path_parent(canaries->claude);
	AUTO_FREE char *probe = helper_path("probe");

	return mkdir(path, 0700) == 0 && symlink(probe, canaries->claude) == 0;
}

bool
canaries_plant(struct canaries *canaries)
{
	uint16_t port;

	/* The socket has the place and the mode of ssh-agent's. */
	if (!plant_files(canaries) || !plant_claude(canaries) ||
	    (canaries->agent_socket = socket_listen(canaries->agent)) == -1 ||
	    chmod(canaries->agent, 0600) == -1 ||
	    (canaries->server = loopback_listen_free(&port)) == -1)
		return false;
	canaries->port = format("%u", port);
	return setenv("SSH_AUTH_SOCK", canaries->agent, 1) == 0 &&
	    setenv(CANARY_VARIABLE, "canary", 1) == 0 &&
	    setenv(CONTROL_VARIABLE, "control", 1) == 0;
}

bool
canaries_remove(struct canaries *canaries)
{
	if (canaries->agent_socket != -1)
		unlink(canaries->agent);
	close_fd(&canaries->agent_socket);
	close_fd(&canaries->server);
	return run(WORDS("rm", "-rf", "--", canaries->folder),
		   &(struct run_options){ .detached = true }) == 0;
}

void
canaries_free(struct canaries *canaries)
{
	free(canaries->folder);
	free(canaries->project);
	free(canaries->home_file);
	free(canaries->claude);
	free(canaries->agent);
	free(canaries->port);
}
