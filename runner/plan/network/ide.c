#include <limits.h>
#include <signal.h>
#include <string.h>

#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "network/target.h"
#include "runner/plan/claude/files.h"
#include "runner/plan/network/files.h"
#include "runner/plan/network/ide.h"

/* An editor that crashed leaves its lock, and the port may be another's now. */
static bool
is_open_on(const json_t *lock, const char *folder)
{
	const json_int_t pid = json_integer_value(json_object_get(lock, "pid"));
	const json_t *workspaces = json_object_get(lock, "workspaceFolders");

	if (pid <= 0 || pid > INT_MAX || kill((pid_t)pid, 0) == -1)
		return false;
	for (size_t i = 0; i < json_array_size(workspaces); i++) {
		const char *workspace =
		    json_string_value(json_array_get(workspaces, i));

		if (workspace != NULL && path_within(folder, workspace) != NULL)
			return true;
	}
	return false;
}

static bool
try_lock(struct plan *plan, struct strings *forwarded, const char *file)
{
	const char *name = path_name(file);
	AUTO_FREE char *port = xstrndup(name, strcspn(name, "."));
	const char *wanted = env(IDE_PORT_VARIABLE);
	uint16_t number;

	if (!equal(name + strlen(port), ".lock") || !port_parse(port, &number))
		return false;

	AUTO_FREE char *text = read_if_there(plan, file);
	json_auto_t *lock = text != NULL ? json_loads(text, 0, NULL) : NULL;

	if (!json_is_object(lock) ||
	    !(wanted != NULL
		    ? equal(wanted, port)
		    : is_open_on(lock, plan->request.settings[SET_FOLDER])))
		return false;
	/* Claude ignores a lock whose process it cannot see. */
	json_put(lock, "pid", json_integer(1));

	AUTO_FREE char *copy = json_text(lock, 0);
	AUTO_FREE char *inside = path_join(".claude/ide", name);

	give_home_file(plan, inside, copy);
	request_setenv(&plan->request, IDE_PORT_VARIABLE, port);
	strings_add(forwarded, port);
	return true;
}

void
ide_link(struct plan *plan, struct strings *forwarded)
{
	AUTO_FREE char *folder = claude_path("ide");
	AUTO_STRINGS struct strings files = { 0 };

	files_in(folder, &files);
	for (size_t i = 0; i < files.count; i++)
		if (try_lock(plan, forwarded, files.items[i]))
			return;
	warning(
	    "--ide: %s shows no editor that is open on this folder", folder);
}
