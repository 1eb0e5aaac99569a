#include "runner/launcher/sandbox.h"
#include "base/escape.h"
#include "base/linux/landlock.h"
#include "base/say.h"
#include "runner/plan/expose.h"
#include "runner/sandbox/linux/bwrap.h"
#include "runner/sandbox/linux/landlock.h"

void
sandbox_plan(struct plan *plan)
{
	plan_expected(plan);
}

int
sandbox_send(
    int channel, const struct request *request, const struct strings pins[PINS])
{
	(void)pins;
	return request_send(channel, request);
}

static void
print_bwrap(const struct request *request)
{
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_STRINGS struct strings line = { 0 };

	bwrap_command(request, NULL, &argv);
	for (size_t i = 1; i < argv.count; i++) {
		strings_take(&line, shell_quote(argv.items[i]));
		if (i + 1 < argv.count &&
		    (after(argv.items[i + 1], "--") == NULL ||
			equal(argv.items[i - 1], "--perms")))
			continue;

		AUTO_FREE char *text = strings_join(&line, " ");

		print("bwrap     %s", text);
		strings_free(&line);
	}
}

void
sandbox_describe(const struct request *request)
{
	const struct ruleset rules = view_landlock_rules(request);

	if (request->settings[SET_CONFINE] == NULL) {
		print("confined  no");
		return;
	}
	print_bwrap(request);
	print(
	    "then      the other links of /etc; / read-only; denied and guarded files pinned");
	print("seccomp   on; mounts and user namespaces %s",
	    request->settings[SET_NESTING] != NULL ? "allowed" : "refused");
	print("landlock  files %s; signals and abstract sockets %s",
	    rules.files != 0 ? "on" : "off", rules.scopes != 0 ? "on" : "off");
}
