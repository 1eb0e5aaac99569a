#include "runner/plan/errands.h"
#include "base/file.h"
#include "base/path.h"
#include "channel/errand.h"
#include "channel/image.h"
#include "channel/sudo.h"

char *
errand_shim(const struct plan *plan, const char *name)
{
	return plan->options.env != NULL ? path_join(HOST_HELPERS, name)
					 : helper_path(name);
}

static char *
socket_path(const struct plan *plan)
{
	const char *scratch = plan->request.settings[SET_SCRATCH];

	if (plan_mounts(plan))
		return xstrdup("/run/claude-safe.errands");

	AUTO_FREE char *token = random_name();

	return format(
	    "%s/claude-safe.%s", scratch != NULL ? scratch : "/tmp", token);
}

void
plan_errands(struct plan *plan)
{
	struct request *request = &plan->request;
	AUTO_FREE char *socket = socket_path(plan);
	AUTO_FREE char *shims = errand_shim(plan, SHIM_FOLDER);
	AUTO_FREE char *path =
	    words_join(WORDS(shims, request_getenv(request, "PATH")), ":");

	request_set(request, SET_ERRANDS, socket);
	request_setenv(request, ERRAND_VARIABLE, socket);
	request_setenv(request, "PATH", path);
}
