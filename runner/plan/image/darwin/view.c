/* Environments where there are no user namespaces. */
#include "runner/plan/image/view.h"
#include "base/say.h"

void
plan_image(struct plan *plan)
{
	die("--env %s: environments need Linux", plan->options.env);
}

void
plan_image_view(struct plan *plan)
{
	plan_image(plan);
}
