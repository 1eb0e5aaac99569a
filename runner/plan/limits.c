#include <sys/param.h>
#include <sys/resource.h>

#include <inttypes.h>

#include "base/say.h"
#include "runner/plan/limits.h"

/* Threads count too, and a JVM on a large machine has thousands. */
#define USUAL_PROCESSES 8192

/* Below these Claude Code does not start, and cannot say why. */
#define LEAST_PROCESSES 32
#define LEAST_FILES 64
#define LEAST_MEMORY_GB 1

static void
choose(struct rlimit *limit, const char *option, uint64_t value, uint64_t least)
{
	if (value == 0)
		return;
	if (value < least)
		die("--%s is too low for Claude Code to start; give at least %" PRIu64,
		    option, least);
	if (value > limit->rlim_max)
		die("--%s is above your own hard limit; give at most %ju",
		    option, (uintmax_t)limit->rlim_max);
	*limit = (struct rlimit){ value, value };
}

/*
 * The kernel counts the processes of each user namespace apart, but charges
 * them to the account as well; so half of its share is left for the others.
 * A Mac counts your desktop's with the session's, and they may be half already.
 */
static rlim_t
usual_processes(const struct plan *plan, rlim_t share)
{
	return MIN(USUAL_PROCESSES,
	    HAS_NAMESPACES || plan->walls.account ? share / 2 : share);
}

/*
 * Memory is the data limit, because JavaScript engines reserve far more
 * address space than they use.
 */
void
plan_limits(struct plan *plan)
{
	const struct options *options = &plan->options;
	AUTO_STRINGS struct strings words = { 0 };
	struct rlimit limits[RLIM_NLIMITS];

	for (int i = 0; i < RLIM_NLIMITS; i++)
		if (getrlimit(i, &limits[i]) == -1)
			die_errno("getrlimit");
	if (options->max_memory != 0 &&
	    options->max_memory >> 30 < LEAST_MEMORY_GB)
		die("--max-memory is too low for Claude Code to start; give at least %dG",
		    LEAST_MEMORY_GB);
	choose(&limits[RLIMIT_DATA], "max-memory", options->max_memory, 0);
	choose(&limits[RLIMIT_NOFILE], "max-open-files",
	    options->max_open_files, LEAST_FILES);
	choose(&limits[RLIMIT_NPROC], "max-processes",
	    options->max_processes != 0
		? options->max_processes
		: usual_processes(plan, limits[RLIMIT_NPROC].rlim_cur),
	    LEAST_PROCESSES);
	for (int i = 0; i < RLIM_NLIMITS; i++) {
		strings_addf(&words, "%ju", (uintmax_t)limits[i].rlim_cur);
		strings_addf(&words, "%ju", (uintmax_t)limits[i].rlim_max);
	}

	AUTO_FREE char *text = strings_join(&words, " ");

	request_set(&plan->request, SET_LIMITS, text);
}

static void
print_limit(const char *name, const struct rlimit *limit)
{
	if (limit->rlim_cur == RLIM_INFINITY)
		print("limit     %s unlimited", name);
	else
		print("limit     %s %ju", name, (uintmax_t)limit->rlim_cur);
}

void
limits_describe(const struct request *request)
{
	struct rlimit limits[RLIM_NLIMITS];

	request_limits(request, limits);
	print_limit("processes", &limits[RLIMIT_NPROC]);
	print_limit("memory", &limits[RLIMIT_DATA]);
	print_limit("open-files", &limits[RLIMIT_NOFILE]);
}
