#include <sys/wait.h>

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "channel/sudo.h"
#include "git/config.h"
#include "git/global.h"
#include "git/session/errands.h"
#include "policy/accepted.h"
#include "runner/monitor/errands.h"
#include "runner/plan/expose.h"
#include "runner/plan/variables.h"

/* The config that you have accepted for the repository. */
static struct strings
accepted_config(const struct plan *plan)
{
	if (plan->git_folder == NULL)
		return (struct strings){ 0 };

	AUTO_FREE char *path = path_join(plan->git_folder, "config");
	AUTO_CONTENT struct content content = accepted_current(
	    plan->repository != NULL ? plan->repository : plan->project, path);

	return git_config_pairs(content_text(&content));
}

/* Whether the text names a path in a tree, where a session can write. */
static bool
names_tree(const struct plan *plan, const char *text)
{
	for (size_t i = 0; i < plan->trees.count; i++) {
		const char *tree = plan->trees.items[i];
		const char *in_home = path_within(tree, you()->home);
		AUTO_FREE char *homely =
		    format("~/%s", in_home != NULL ? in_home : tree);

		for (const char *const *way = WORDS(tree, homely); *way != NULL;
		     way++)
			for (const char *at = text;
			     (at = strstr(at, *way)) != NULL; at++)
				if (strchr("/:; \t'\"", at[strlen(*way)]) !=
				    NULL)
					return true;
	}
	return false;
}

static void
add_usable(
    const struct plan *plan, const struct strings *pairs, struct strings *kept)
{
	for (size_t i = 0; i < pairs->count; i += 2)
		if (git_config_for_errands(pairs->items[i]) &&
		    !names_tree(plan, pairs->items[i + 1]))
			strings_add_all(
			    kept, WORDS(pairs->items[i], pairs->items[i + 1]));
}

/*
 * A session chooses when an errand runs, so no file that it could replace is
 * read then. Without a pin it could also change a URL, so later changes do not
 * count.
 */
static char *
config_now(const struct errands *errands)
{
	const struct plan *plan = errands->plan;
	AUTO_STRINGS struct strings kept = { 0 }, latest = { 0 };

	if (plan_mounts(plan))
		latest = accepted_config(plan);
	add_usable(plan, &errands->global, &kept);
	add_usable(plan, plan_mounts(plan) ? &latest : &errands->local, &kept);
	return git_config_text(&kept);
}

/* An earlier session may have made the repository, so you are shown its URLs.
 */
static void
name_remotes(const struct errands *errands, enum errand errand)
{
	AUTO_FREE char *text = config_now(errands);
	AUTO_STRINGS struct strings pairs = git_config_pairs(text),
				    urls = { 0 };

	for (size_t i = 0; i < pairs.count; i += 2)
		if (words_match(WORDS("remote.*url"), pairs.items[i]) &&
		    git_url_needs_login(pairs.items[i + 1]))
			strings_take(&urls, without_logins(pairs.items[i + 1]));

	AUTO_FREE char *list = strings_join(&urls, ", ");

	say("--%s uses your login for %s", errand_names[errand],
	    urls.count > 0
		? list
		: "nothing yet: the repository has no remote over ssh or https");
}

void
errands_open(struct errands *errands, const struct plan *plan)
{
	const bool *allowed = plan->options.errands;

	*errands = (struct errands){ .plan = plan,
		.listener = -1,
		.reports = { -1, -1 },
		.local = accepted_config(plan) };
	if (plan->git_folder != NULL)
		errands->global =
		    git_global_for_errands(plan->git_folder, &errands->local);
	memcpy(errands->allowed, allowed, sizeof(errands->allowed));
	if (errands_use_remotes(allowed))
		name_remotes(
		    errands, allowed[ERRAND_PUSH] ? ERRAND_PUSH : ERRAND_FETCH);
	if (plan->signs_by_default && !allowed[ERRAND_SIGN])
		say("you sign your commits, but this session will not; to sign them, use --sign or claude-safe-allow --sign");
}

/* Returns a place for one more, or NULL. */
static pid_t *
reap(struct errands *errands)
{
	pid_t *vacant = NULL;

	for (pid_t *pid = errands->running;
	     pid < errands->running + ERRANDS_AT_ONCE; pid++) {
		if (*pid > 0 && waitpid(*pid, NULL, WNOHANG) != 0)
			*pid = 0;
		if (*pid <= 0)
			vacant = pid;
	}
	return vacant;
}

static void
end_running(struct errands *errands)
{
	reap(errands);
	for (pid_t *pid = errands->running;
	     pid < errands->running + ERRANDS_AT_ONCE; pid++) {
		if (*pid > 0 && kill(-*pid, SIGTERM) == 0)
			wait_for(*pid);
		*pid = 0;
	}
}

bool
errands_switch(
    struct errands *errands, enum errand errand, bool on, int channel)
{
	const char *file = errands->plan->switch_file;
	const bool was_on = errands->allowed[errand];

	errands->allowed[errand] = on;
	if (on && errand <= ERRAND_PUSH)
		name_remotes(errands, errand);
	if (was_on && !on)
		end_running(errands);

	AUTO_FREE char *text = git_switches(errands->allowed);

	return (file == NULL ||
		   message_send(channel, MSG_STORE, WORDS(file, text), -1) ==
		       0) &&
	    (on || was_on);
}

/* A program in a project is one that a session could have written. */
static char *
safe_path(const struct plan *plan)
{
	AUTO_STRINGS struct strings folders = { 0 }, kept = { 0 };

	strings_split(&folders, env("PATH"), ":");
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_TRAIL struct trail trail = { 0 };

		if (trail_follow(&trail, plan, folders.items[i]) &&
		    !trail.planted && project_holding(plan, trail.real) == NULL)
			strings_add(&kept, folders.items[i]);
	}
	strings_add(&kept, SYSTEM_PATH);
	return strings_join(&kept, ":");
}

/* Variables such as PYTHONPATH lead into the project when direnv has run. */
static bool
is_for_errands(const struct plan *plan, const char *variable)
{
	AUTO_FREE char *name = variable_name(variable);

	if (names_tree(plan, variable))
		return false;
	if (after(name, "GIT_") != NULL)
		return words_match(
		    WORDS("GIT_SSH*", "GIT_ASKPASS", "GIT_SSL_*",
			"GIT_CONFIG_GLOBAL", "GIT_CONFIG_*SYSTEM",
			"GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"),
		    name);
	return !words_match(WORDS("PATH", "CLAUDE_SAFE*", "ANTHROPIC_*"), name);
}

static struct strings
environment_for(const struct errands *errands)
{
	const struct plan *plan = errands->plan;
	AUTO_STRINGS struct strings allowed = { 0 };
	struct strings variables = { 0 };

	for (char **variable = environ; *variable != NULL; variable++)
		if (is_for_errands(plan, *variable))
			strings_add(&variables, *variable);
	for (enum errand i = 0; i < ERRANDS; i++)
		if (errands->allowed[i])
			strings_add(&allowed, errand_names[i]);

	AUTO_FREE char *names = strings_join(&allowed, " ");
	AUTO_FREE char *path = safe_path(plan);
	AUTO_FREE char *config = config_now(errands);

	strings_addf(&variables, "PATH=%s", path);
	strings_addf(&variables, GIVEN_ERRANDS "=%s", names);
	strings_addf(&variables, GIVEN_CONFIG "=%s", config);
	if (plan->project != NULL)
		strings_addf(&variables, GIVEN_PROJECT "=%s", plan->project);
	if (plan->git_folder != NULL)
		strings_addf(
		    &variables, GIVEN_REPOSITORY "=%s", plan->git_folder);
	return variables;
}

static void
read_reports(struct errands *errands)
{
	unsigned char bytes[512];
	ssize_t length;

	while ((length = read(errands->reports[0], bytes, sizeof(bytes))) > 0)
		for (ssize_t i = 0; i < length; i++)
			if (bytes[i] < COUNT(errands->counts))
				errands->counts[bytes[i]]++;
}

static bool
open_reports(int reports[2])
{
	if (reports[0] != -1)
		return true;
	make_pipe(reports);
	return fcntl(reports[0], F_SETFL, O_NONBLOCK) == 0 &&
	    fcntl(reports[1], F_SETFL, O_NONBLOCK) == 0;
}

/* A caller that gets no errand sees its connection close. */
void
errands_admit(struct errands *errands)
{
	AUTO_CLOSE int caller = socket_accept(errands->listener);
	pid_t *place = reap(errands);

	if (caller == -1 || place == NULL || !open_reports(errands->reports))
		return;
	read_reports(errands);

	AUTO_FREE char *program = helper_path("errand");
	AUTO_STRINGS struct strings variables = environment_for(errands);

	*place = spawn(WORDS(program),
	    &(struct run_options){ .environment = strings_words(&variables),
		.folder = "/",
		.input = caller,
		.output = errands->reports[1],
		.quiet = true,
		.detached = true });
}

char *
errands_end(struct errands *errands)
{
	static const char *const done[ERRANDS][2] = { { "fetch", "fetches" },
		{ "branch pushed", "branches pushed" },
		{ "commit signed", "commits signed" },
		{ "image pasted", "images pasted" } };
	AUTO_STRINGS struct strings parts = { 0 };

	close_fd(&errands->listener);
	end_running(errands);
	if (errands->reports[0] != -1)
		read_reports(errands);
	for (enum errand i = 0; i < ERRANDS; i++)
		if (errands->counts[i] > 0)
			strings_addf(&parts, "%zu %s", errands->counts[i],
			    done[i][errands->counts[i] > 1]);
	/* git explains its own failures, but Claude hides why a paste failed.
	 */
	if (errands->counts[REPORT_REFUSED + ERRAND_PASTE] > 0 &&
	    !errands->allowed[ERRAND_PASTE])
		strings_add(&parts,
		    "no image pasted (that takes --paste, or claude-safe-allow --paste)");
	return parts.count > 0 ? strings_join(&parts, ", ") : NULL;
}
