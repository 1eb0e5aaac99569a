#include "policy/errands.h"
#include "base/text.h"

const char *const errand_names[ERRANDS + 1] = { "fetch", "push", "sign",
	"paste", NULL };

enum errand
errand_named(const char *name)
{
	enum errand errand = ERRAND_FETCH;

	while (errand < ERRANDS && !equal(errand_names[errand], name))
		errand++;
	return errand;
}

bool
errands_use_remotes(const bool allowed[ERRANDS])
{
	return allowed[ERRAND_FETCH] || allowed[ERRAND_PUSH];
}
