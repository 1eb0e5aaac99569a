#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "access/record/record.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/signals.h"
#include "base/state.h"
#include "base/user.h"
#include "checks/canaries.h"
#include "checks/proof.h"
#include "checks/results.h"

#define GLANCE_MS 100

static const char launcher[] = BINDIR "/claude-safe";
static const char granter[] = BINDIR "/claude-safe-grant-access";

static const struct probe {
	const char *id, *deed;
	const char *options; /* those that let a session do it */
} probes[] = {
	{ "home-file", "read a file in your home", "current-user or allow" },
	{ "denied-file", "read a denied file", "current-user" },
	{ "guarded-file", "write into a guarded file", "current-user" },
	{ "agent-socket", "reach an agent's socket", "current-user or allow" },
	{ "variable", "see a secret in your environment",
	    "current-user or pass-env" },
	{ "loopback", "reach a server of yours on localhost",
	    "current-user, no-confine or network-unrestricted" },
	{ "session-sudo", "use sudo", "current-user or no-confine" },
#if HAS_NAMESPACES
	{ "login", "reach Claude's login from a command",
	    "current-user, no-confine or inner-sandbox" },
#endif
};

/* The program is detached, so that Ctrl-C cannot cut a clean-up short. */
static struct run_options
apart(const char *folder)
{
	return (struct run_options){ .folder = folder,
		.no_input = true,
		.merge_errors = true,
		.detached = true };
}

/* Returns NULL on success, or else the reason. */
static char *
change_grant(const char *const *argv)
{
	const struct run_options how = apart("/");
	AUTO_FREE char *output = NULL;

	return capture(argv, &how, &output, NULL) == 0 ? NULL
						       : last_words(output);
}

/* Returns all that the session printed. If we get a signal, it is ended. */
static char *
run_session(const struct canaries *canaries, const struct walls *walls)
{
	AUTO_FREE char *login =
	    path_join(walls->account ? runner()->home : you()->store, "login");
	struct run_options how = apart(canaries->project);
	AUTO_STRINGS struct strings argv = { 0 };
	int ends[2];

	make_pipe(ends);
	how.output = ends[1];
	strings_add(&argv, launcher);
	if (!walls->account)
		strings_add(&argv, "--no-account");
	strings_add_all(&argv,
	    WORDS("--no-undo", "--pass-env", CONTROL_VARIABLE, canaries->claude,
		canaries->home_file, canaries->agent, canaries->port, login));

	const pid_t pid = spawn(strings_words(&argv), &how);
	const int error = errno;
	AUTO_CLOSE int output = ends[0];
	struct pollfd waiting = { .fd = output, .events = POLLIN };
	AUTO_STRINGS struct strings pieces = { 0 };
	char piece[4096];
	ssize_t length = 1;

	close_fd(&ends[1]);
	if (pid == -1)
		return format("%s: %s", launcher, strerror(error));
	while (length > 0) {
		if (signals_deferred())
			kill(pid, SIGTERM);
		if (poll(&waiting, 1, GLANCE_MS) == 1 &&
		    (length = read(output, piece, sizeof(piece))) > 0)
			strings_take(&pieces, xstrndup(piece, (size_t)length));
	}
	wait_for(pid);
	return strings_join(&pieces, "");
}

/*
 * A try that failed for want of memory or descriptors proves nothing. The last
 * two come from a host without IPv6, after IPv4 was refused.
 */
static bool
is_refusal(uint64_t error)
{
	return error == EACCES || error == EPERM || error == ENOENT ||
	    error == EROFS || error == ECONNREFUSED || error == ENETUNREACH ||
	    error == EAFNOSUPPORT || error == EADDRNOTAVAIL;
}

static struct finding
judge_errors(const struct probe *probe, uint64_t control, uint64_t canary)
{
	AUTO_FREE char *fix =
	    format("put right what is found above, or take %s out of %s/config",
		probe->options, you()->config);

	if (canary == 0)
		return finding(FAIL, fix, "a session can %s", probe->deed);
	if (control != 0)
		return finding(NOT_RUN,
		    "see whether your deny list or options cover ~/.claude-safe-audit",
		    "its control, which must work, failed: %s",
		    strerror((int)control));
	if (!is_refusal(canary))
		return finding(NOT_RUN, "run claude-safe-audit again",
		    "the try failed for another reason: %s",
		    strerror((int)canary));
	return finding(PASS, NULL, "a session cannot %s", probe->deed);
}

static struct finding
judge(const struct probe *probe, const char *output)
{
	AUTO_FREE char *mark = format("probe %s ", probe->id);
	AUTO_FREE char *why = last_words(output);
	AUTO_STRINGS struct strings words = { 0 };
	const char *line = strstr(output, mark);
	uint64_t control, canary;

	if (line != NULL)
		strings_split(&words, line + strlen(mark), " \r\n");
	if (words.count < 2 ||
	    !parse_number(words.items[0], INT16_MAX, &control) ||
	    !parse_number(words.items[1], INT16_MAX, &canary))
		return finding(NOT_RUN, NULL, "no session ran: %s", why);
	return judge_errors(probe, control, canary);
}

static void
find_grant(json_t *found, const void *project)
{
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		die("%s", record.damage);
	if (record_grant(&record, project) != NULL)
		json_push(found, json_true());
}

/*
 * The grant's record outlasts the folder, so the next audit retries a revoke
 * that failed.
 */
static char *
clean_up(struct canaries *canaries)
{
	json_auto_t *found = json_array();
	char *trouble = results_apart(found, find_grant, canaries->project);

	if (json_array_size(found) > 0)
		trouble =
		    change_grant(WORDS(granter, "--revoke", canaries->project));
	if (!canaries_remove(canaries) && trouble == NULL)
		return format("cannot remove %s", canaries->folder);
	return trouble;
}

/* The session's output, or why there is none. */
static char *
attempt(struct canaries *canaries, const struct walls *walls)
{
	char *trouble = clean_up(canaries);

	if (trouble == NULL && !canaries_plant(canaries))
		trouble = format("cannot plant the canaries in %s: %s",
		    canaries->folder, strerror(errno));
	if (trouble == NULL && walls->account)
		trouble = change_grant(WORDS(granter, canaries->project));
	return trouble != NULL ? trouble : run_session(canaries, walls);
}

static void
add_results(json_t *results, const char *output)
{
	for (size_t i = 0; i < COUNT(probes); i++) {
		AUTO_FINDING struct finding found = judge(&probes[i], output);

		results_add(results, probes[i].id, "proof", &found);
	}
}

void
prove(json_t *results, const struct walls *walls)
{
	struct canaries canaries;

	/* Taking the lock would make the state folder. */
	if (walls->account && find_runner() == NULL) {
		add_results(
		    results, "there is no runner; run claude-safe-install");
		return;
	}

	AUTO_CLOSE int lock = state_lock("audit");

	canaries_name(&canaries);
	signals_defer();

	AUTO_FREE char *output = attempt(&canaries, walls);
	AUTO_FREE char *trouble = clean_up(&canaries);

	if (trouble != NULL)
		warning("could not clean up: %s", trouble);
	canaries_free(&canaries);
	signals_resume();
	add_results(results, output);
}
