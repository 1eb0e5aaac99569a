#include "runner/plan/claude/own_tries.h"
#include "policy/clouds.h"
#include "runner/plan/claude/arguments.h"

#define NO_MARKETPLACE "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL"
#define RELEASE_NOTES "raw.githubusercontent.com:443"
#define MODEL_LIST "downloads.claude.ai:443"

/* Claude sends to these all the time, so no count would do. */
static const char *const telemetry[] = {
	"http-intake.logs.us5.datadoghq.com:443",
	"browser-intake-us5-datadoghq.com:443", NULL
};

static bool
is_set(const struct plan *plan, const char *name)
{
	const char *value = request_getenv(&plan->request, name);

	return value != NULL && *value != '\0';
}

static bool
makes_tries(const struct plan *plan)
{
	return !plan->options.bash &&
	    !is_set(plan, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC");
}

void
plan_own_tries(struct plan *plan)
{
	/* A session has your marketplaces, and need not fetch Anthropic's. */
	if (plan->network.walled && !is_set(plan, NO_MARKETPLACE))
		request_setenv(&plan->request, NO_MARKETPLACE, "1");
	if (!makes_tries(plan) || !arguments_interactive(&plan->options))
		return;
	strings_add(&plan->own_tries, RELEASE_NOTES);
	if (!is_set(plan, "ANTHROPIC_BASE_URL") && !uses_cloud(ANY_CLOUD))
		strings_add_all(
		    &plan->own_tries, WORDS(MODEL_LIST, MODEL_LIST));
}

static size_t
times_in(const struct strings *list, const char *target)
{
	size_t times = 0;

	for (size_t i = 0; i < list->count; i++)
		times += equal(list->items[i], target);
	return times;
}

bool
is_own_try(const struct plan *plan, struct strings *seen, const char *target)
{
	if (times_in(seen, target) == times_in(&plan->own_tries, target))
		return makes_tries(plan) && words_have(telemetry, target);
	strings_add(seen, target);
	return true;
}
