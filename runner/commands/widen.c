#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/log.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/message.h"
#include "policy/profiles.h"
#include "policy/project_options.h"
#include "policy/sessions.h"
#include "runner/commands/widen.h"
#include "runner/launcher/project.h"
#include "runner/plan/allow.h"
#include "runner/plan/expose.h"
#include "runner/plan/network/network.h"
#include "runner/plan/network/rules.h"

#define LOG_READ_MAX ((size_t)4 << 20)
#define RECALLED_MAX 20

static bool
names_path(const char *name)
{
	return words_have(
	    WORDS("allow", "ro-allow", "network-whitelist"), name);
}

static bool
names_port(const char *name)
{
	return words_have(WORDS("forward", "publish"), name);
}

/* Whether a session that is running can gain it. */
static bool
is_live(const char *name)
{
	return names_port(name) ||
	    words_have(WORDS("network-allow", "allow", "ro-allow"), name);
}

static char *
absolute(const char *path)
{
	AUTO_FREE char *here = current_folder();
	AUTO_FREE char *expanded = expand_home(path);

	return path_from(here, expanded);
}

char *
widen_tidy(const char *name, const char *value)
{
	AUTO_FREE char *path =
	    names_path(name) && *value != '\0' ? absolute(value) : NULL;
	uint64_t port;

	if (names_port(name) && parse_number(value, UINT16_MAX, &port))
		return format("%u", (unsigned)port);
	return path != NULL ? path_resolve(path) : xstrdup(value);
}

/* Has the launcher's own code plan a session with just this option. */
static void
try_plan(struct plan *plan)
{
	struct grant granted = { 0 };
	struct network_plan *network = &plan->network;

	plan->project = project_here(&granted);
	plan->walls = (struct walls){ granted.path != NULL, true };
	plan->store = plan->home = plan->project;
	plan_tree(plan, plan->project, true);
	request_set(&plan->request, SET_FOLDER, plan->project);

	AUTO_FREE char *fault = profiles_apply(&plan->options);

	if (fault != NULL ||
	    (fault = rules_from_options(plan, &plan->options, &network->rules,
		 &network->files)) != NULL)
		die("%s", fault);
	plan_ports(plan, &plan->options.forward);
	plan_allowed(plan);
}

char *
widen_check(const char *name, const char *value)
{
	static struct plan plan;
	AUTO_FREE char *given = names_path(name) && *value != '\0'
	    ? absolute(value)
	    : xstrdup(value);

	plan = (struct plan){ 0 };

	AUTO_FREE char *fault =
	    options_keep(&plan.options, name, *given != '\0' ? given : NULL);

	if (fault != NULL)
		die("%s", fault);
	try_plan(&plan);

	/* What is kept must not lead elsewhere than what was checked. */
	char *kept = widen_tidy(name, value);

	if (plan.session_grants.count == 1 && !equal(name, "profile") &&
	    !equal(kept, plan.session_grants.items->grant.path))
		die("%s has just been moved; try again", given);
	return kept;
}

/* The monitor prints why it refuses, on our standard error. */
static bool
ask(const char *session, enum message_kind kind, const char *name,
    const char *value)
{
	AUTO_CLOSE int door = session_connect(session);
	const int error = door == -1 ||
		message_send(door, kind, WORDS(name, value), STDERR_FILENO) ==
		    -1
	    ? errno
	    : message_answer(door, NULL);

	if (error != 0 && error != EPERM)
		warning("a session did not answer (%s); it may be ending",
		    strerror(error));
	return error == 0;
}

/* A port of yours can lead to one session only. */
static bool
open_to_all(const struct strings *sessions, const char *name, const char *value)
{
	const bool to_one = equal(name, "publish") && sessions->count > 1;
	const size_t count = to_one ? 1 : sessions->count;
	size_t opened = 0;

	for (size_t i = 0; i < count; i++)
		opened += ask(sessions->items[i], MSG_WIDEN, name, value);
	if (opened > 0)
		say("%s%s%s: open to %zu%s running session%s", name,
		    *value != '\0' ? " " : "", value, opened,
		    opened < sessions->count ? " of the" : "",
		    plural(sessions->count));
	return opened == count;
}

bool
widen(const char *project, const char *name, const char *value, bool save)
{
	AUTO_STRINGS struct strings sessions = { 0 };

	if (is_live(name))
		sessions_of(project, &sessions);
	else if (!save)
		return say_error(
		    "a running session cannot gain --%s; add --save to keep it for the next",
		    name);
	if (sessions.count == 0 && !save)
		return say_error(
		    "no session is running in %s; add --save to keep it for the next",
		    project);
	if (save) {
		if (equal(name, "ro-allow"))
			project_options_remove(project, "allow", value);
		project_options_add(project, name, value);
		say("%s%s%s: kept for each new session in %s", name,
		    *value != '\0' ? " " : "", value, project);
	}
	return open_to_all(&sessions, name, value);
}

bool
narrow(const char *project, const char *name, const char *value)
{
	AUTO_STRINGS struct strings sessions = { 0 };
	const bool host = equal(name, "network-allow");
	bool found = project_options_remove(project, name, value);

	sessions_of(project, &sessions);
	for (size_t i = 0; i < sessions.count && host; i++)
		found |= ask(sessions.items[i], MSG_NARROW, name, value);
	if (!found)
		return say_error(
		    "%s%s%s is not kept for %s; see claude-safe-allow --list",
		    name, *value != '\0' ? " " : "", value, project);
	say("%s%s%s: removed%s", name, *value != '\0' ? " " : "", value,
	    sessions.count > 0 && !host
		? "; a running session has it until it ends"
		: "");
	return true;
}

static void
add_refusal(struct strings *pairs, const char *subject, const char *rule)
{
	for (size_t i = 1; i < pairs->count; i += 2)
		if (equal(pairs->items[i], rule))
			return;
	strings_add_all(pairs, WORDS(subject, rule));
}

static void
recall_from(const char *session, struct strings *pairs)
{
	AUTO_CLOSE int door = session_connect(session);
	AUTO_MESSAGE struct message reply = NO_MESSAGE;

	if (door == -1 || message_send(door, MSG_RECALL, NULL, -1) == -1 ||
	    message_receive(door, &reply, REQUEST_MAX) != 1)
		warning("a session did not answer; it may be ending");
	for (size_t i = 0; i + 1 < reply.words.count; i += 2)
		add_refusal(
		    pairs, reply.words.items[i], reply.words.items[i + 1]);
}

/* The newest first, without those that you have kept since. */
static void
recall_from_log(const char *project, struct strings *pairs)
{
	AUTO_FREE char *path = path_join(you()->state, LOG_FILE);
	AUTO_FREE char *text = read_file(path, LOG_READ_MAX, NULL);
	AUTO_FREE char *shown = escape(project);
	AUTO_STRINGS struct strings lines = { 0 }, kept = { 0 };

	project_options_list(project, &kept);
	strings_split(&lines, text, "\n");
	for (size_t i = lines.count; i > 0 && pairs->count / 2 < RECALLED_MAX;
	     i--) {
		json_auto_t *entry = json_loads(lines.items[i - 1], 0, NULL);
		const char *rule =
		    after(json_text_at(entry, "advice"), "--network-allow ");

		if (rule != NULL && !strings_has(&kept, rule) &&
		    equal(json_text_at(entry, "project"), shown))
			add_refusal(
			    pairs, json_text_at(entry, "subject"), rule);
	}
}

void
recall_refusals(const char *project, struct strings *pairs)
{
	AUTO_STRINGS struct strings sessions = { 0 };

	sessions_of(project, &sessions);
	for (size_t i = 0; i < sessions.count; i++)
		recall_from(sessions.items[i], pairs);
	if (sessions.count == 0)
		recall_from_log(project, pairs);
}
