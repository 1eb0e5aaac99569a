#include "runner/plan/clients/identity.h"
#include "network/settings.h"
#include "runner/plan/network/files.h"
#include "runner/plan/variables.h"

#define CERTIFICATE "CLAUDE_CODE_CLIENT_CERT"
#define KEY "CLAUDE_CODE_CLIENT_KEY"

static bool
is_for_proxy(const struct plan *plan)
{
	const struct strings *settings = &plan->network.settings;

	return settings->count > PROXY_CERTIFICATE_KEY &&
	    *settings->items[PROXY_CERTIFICATE_KEY] != '\0' &&
	    !strings_has(&plan->options.pass_env, KEY);
}

/*
 * The rules deny the usual names of these files, so the session gets a copy.
 * Without confinement a copy would lie in the runner's home.
 */
static void
give(struct plan *plan, const char *variable)
{
	AUTO_FREE char *text = NULL;
	AUTO_FREE char *fault = env(variable) != NULL && plan->walls.confinement
	    ? read_yours(plan, env(variable), &text, NULL)
	    : NULL;

	if (fault == NULL && text != NULL)
		give_file(plan, variable, variable, text);
	else
		variable_expose(plan, variable);
}

void
plan_identity(struct plan *plan)
{
	if (!is_for_proxy(plan)) {
		give(plan, CERTIFICATE);
		give(plan, KEY);
		return;
	}
	/* The certificate's file may hold the key too. */
	for (const char *const *name =
		 WORDS(CERTIFICATE, KEY, KEY "_PASSPHRASE");
	     *name != NULL; name++)
		request_setenv(&plan->request, *name, NULL);
}
