#include "runner/plan/toolchains/browsers.h"
#include "base/path.h"
#include "base/user.h"
#include "runner/plan/expose.h"

#define CHROME_FLAGS "CHROME_EXTRA_FLAGS"
#define CACHES (HAS_NAMESPACES ? ".cache" : "Library/Caches")

/*
 * Chromium's own sandbox needs a user namespace or a setuid program. The view
 * allows neither, and Chromium would refuse to start.
 */
static void
drop_chromium_sandbox(struct request *request)
{
	const char *yours = request_getenv(request, CHROME_FLAGS);
	AUTO_FREE char *flags =
	    format("--no-sandbox %s", yours != NULL ? yours : "");

	request_setenv(request, CHROME_FLAGS, trim(flags));
}

static char *
playwright_cache(void)
{
	const char *named = env("PLAYWRIGHT_BROWSERS_PATH");
	const char *caches = HAS_NAMESPACES ? env("XDG_CACHE_HOME") : NULL;

	if (named != NULL && *named == '/')
		return xstrdup(named);
	return caches != NULL
	    ? path_join(caches, "ms-playwright")
	    : format("%s/%s/ms-playwright", you()->home, CACHES);
}

/*
 * The cache also holds profiles, with cookies, so only the browsers are shown.
 * Each gets a link of its own, so that the session can install others.
 */
static void
expose_playwright(struct plan *plan)
{
	AUTO_FREE char *cache = playwright_cache();
	AUTO_STRINGS struct strings marks = { 0 };

	find_below(&marks, cache, "*/INSTALLATION_COMPLETE");
	for (size_t i = 0; i < marks.count; i++) {
		AUTO_FREE char *browser = path_parent(marks.items[i]);
		AUTO_FREE char *link = format("%s/%s/ms-playwright/%s",
		    plan->home, CACHES, path_name(browser));
		AUTO_TRAIL struct trail trail = { 0 };

		if (trail_follow(&trail, plan, browser) && !trail.planted &&
		    expose_readonly(plan, trail.real))
			steps_add(&plan->request.links, 0, link, trail.real);
	}
}

void
plan_browsers(struct plan *plan)
{
	if (plan_mounts(plan) && !plan->options.inner_sandbox)
		drop_chromium_sandbox(&plan->request);
	if (plan->options.env == NULL)
		expose_playwright(plan);
}
