#include <string.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "runner/launcher/describe.h"
#include "runner/plan/network/network.h"

static void
print_view(const struct steps *view)
{
	static const char *const kinds[VIEW_KINDS] = { "read-only", "writable",
		"link", "generated", "empty", "private", "special" };

	for (size_t i = 0; i < view->count; i++) {
		const struct step *step = &view->items[i];
		const bool plain =
		    step->kind == VIEW_DATA || equal(step->path, step->value);

		/* The links in /etc are left out: there are hundreds. */
		if (step->kind != VIEW_LINK || !path_below(step->path, "/etc"))
			print("view      %-9s %s%s%s", kinds[step->kind],
			    step->path, plain ? "" : " <- ",
			    plain ? "" : step->value);
	}
}

void
plan_describe(const struct plan *plan)
{
	const struct request *request = &plan->request;
	AUTO_STRINGS struct strings words = { 0 };

	for (size_t i = 0; i < request->argv.count; i++)
		strings_take(&words, shell_quote(request->argv.items[i]));

	AUTO_FREE char *command = strings_join(&words, " ");

	print(
	    "account   %s", plan->walls.account ? runner()->name : you()->name);
	print("confined  %s", plan->walls.confinement ? "yes" : "no");
	print("project   %s", plan->project != NULL ? plan->project : "none");
	print("folder    %s", request->settings[SET_FOLDER]);
	print("command   %s", command);
	/* Names only: some values are keys. */
	for (size_t i = 0; i < request->environment.count; i++)
		print("variable  %.*s",
		    (int)strcspn(request->environment.items[i], "="),
		    request->environment.items[i]);
	plan_describe_network(plan);
	print_view(&request->view);
}
