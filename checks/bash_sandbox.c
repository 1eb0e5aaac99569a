#include "checks/bash_sandbox.h"
#include "sync/settings.h"

struct finding
check_bash_sandbox(void)
{
	AUTO_FREE char *path = settings_path();
	AUTO_FREE char *error = NULL;
	json_auto_t *settings = settings_read(path, &error);

	if (settings_sandbox_enabled(settings))
		return finding(PASS, NULL, "sandbox.enabled is on in %s", path);
	if (!bash_sandbox_can_run())
		return finding(
		    PASS, NULL, "this host cannot run Claude's own sandbox");
	if (settings == NULL)
		return finding(WARN, "put that right, and run sync-deny-paths",
		    "%s", error);
	return finding(WARN, "run sync-deny-paths",
	    "sandbox.enabled is not true in %s", path);
}
