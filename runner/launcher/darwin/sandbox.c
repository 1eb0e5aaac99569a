#include "runner/launcher/sandbox.h"
#include "base/say.h"
#include "runner/plan/seatbelt/profile.h"

void
sandbox_plan(struct plan *plan)
{
	plan_seatbelt(plan);
}

/* A Seatbelt profile takes its pins now or never. */
int
sandbox_send(
    int channel, const struct request *planned, const struct strings pins[PINS])
{
	struct request request = *planned;
	AUTO_FREE char *profile = request.settings[SET_PROFILE] != NULL
	    ? seatbelt_pinned(request.settings[SET_PROFILE], pins)
	    : NULL;

	request.settings[SET_PROFILE] = profile;
	return request_send(channel, &request);
}

void
sandbox_describe(const struct request *request)
{
	AUTO_STRINGS struct strings lines = { 0 };

	if (request->settings[SET_CONFINE] == NULL)
		print("confined  no");
	else
		strings_split(&lines, request->settings[SET_PROFILE], "\n");
	for (size_t i = 0; i < lines.count; i++)
		print("seatbelt  %s", lines.items[i]);
}
