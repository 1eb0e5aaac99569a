#include "runner/commands/linux/root_shell.h"
#include "base/say.h"
#include "runner/launcher/launch.h"
#include "runner/plan/image/linux/contents.h"
#include "runner/plan/image/linux/host.h"
#include "runner/plan/limits.h"
#include "runner/plan/network/network.h"

static void
plan_wall(struct plan *plan, const struct image *image)
{
	struct network_plan *network = &plan->network;
	AUTO_STRINGS struct strings never_forwarded = { 0 };

	network->walled = true;
	image_sources(image, &network->needed);
	plan_proxy(plan, &never_forwarded);

	AUTO_FREE char *hosts = strings_join(&network->needed, ", ");

	if (*hosts != '\0')
		say("allowing the image's package sources: %s", hosts);
}

int
root_shell(const struct image *image, const struct options *options,
    const char *const *command)
{
	static struct plan plan = { .walls = { .account = true,
					.confinement = true } };
	struct request *request = &plan.request;

	if (!image_has(image, "/bin/sh"))
		die("the image has no /bin/sh");
	plan.options = *options;
	request_set(request, SET_ROOT, image->namespace);
	request_set(request, SET_CONFINE, "yes");
	request_set(request, SET_FOLDER, "/");
	request_set_number(request, SET_UMASK, 022);
	request_setenv(request, "HOME", "/root");
	request_setenv(request, "USER", "root");
	request_setenv(request, "TERM", env("TERM"));
	image_variables(image, request);

	steps_add(&request->view, VIEW_WRITE, "/", image->tree);
	steps_add(&request->view, VIEW_READ, "/sys", NULL);
	steps_add(&request->view, VIEW_SCRATCH, "/tmp", NULL);
	steps_add(&request->view, VIEW_SCRATCH, "/run", NULL);
	host_show_helpers(&plan);
	plan_limits(&plan);
	plan_wall(&plan, image);

	/* The shell looks the command up in the image's PATH. */
	strings_add_all(
	    &request->argv, WORDS("/bin/sh", "-c", "exec \"$@\"", "sh"));
	strings_add_all(&request->argv,
	    *command != NULL ? command : WORDS(image_shell(image)));
	return launch(&plan);
}
