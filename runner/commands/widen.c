#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/log.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/user.h"
#include "channel/message.h"
#include "policy/project_options.h"
#include "policy/sessions.h"
#include "runner/commands/widen.h"
#include "runner/plan/expose.h"

#define LOG_READ_MAX ((size_t)4 << 20)
#define RECALLED_MAX 20
#define LAUNCH_ERROR "claude-safe: error: "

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
	return names_port(name) || errand_named(name) != ERRANDS ||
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

/* The path is resolved here, once, so that what is opened is what was checked.
 */
static char *
follow(const char *value)
{
	static const struct plan none;
	AUTO_FREE char *path = absolute(value);
	AUTO_TRAIL struct trail trail = { 0 };

	if (!trail_follow(&trail, &none, path))
		die_errno("%s", path);
	if (trail.strayed)
		die(PLANTED_LINK, path, trail.real);
	return xstrdup(trail.real);
}

/* Checks the form of one option, and adds it to a launcher's command line. */
static char *
add_option(struct strings *argv, const char *name, const char *value)
{
	char *kept = names_path(name) && *value != '\0'
	    ? follow(value)
	    : widen_tidy(name, value);
	struct options trial = { 0 };
	AUTO_FREE char *fault =
	    options_keep(&trial, name, *kept != '\0' ? kept : NULL);

	options_free(&trial);
	if (fault != NULL)
		die("%s", fault);
	if (names_path(name))
		strings_addf(argv, "--%s=%s", name, value);
	strings_addf(argv, "--%s%s%s", name, *kept != '\0' ? "=" : "", kept);
	return kept;
}

/* After its error, the launcher may have named the options that are kept. */
static _Noreturn void
refuse_as_launcher(char *said)
{
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, said, "\n");

	size_t at = lines.count;

	while (at > 0 && after(lines.items[at - 1], LAUNCH_ERROR) == NULL)
		at--;
	say_error("a launch would refuse that: %s",
	    at > 0 ? after(lines.items[at - 1], LAUNCH_ERROR) : trim(said));
	for (; at > 0 && at < lines.count; at++)
		fprintf(stderr, "%s\n", lines.items[at]);
	exit_failure();
}

/* The launcher itself plans a session with these options beside all of yours.
 */
void
widen_check(struct strings *pairs)
{
	static const char launcher[] = BINDIR "/claude-safe";
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_FREE char *said = NULL;

	strings_add_all(&argv, WORDS(launcher, "--dry-run", "--skip-checks"));
	if (find_runner() == NULL)
		strings_add(&argv, "--no-account");
	for (size_t i = 0; i < pairs->count; i += 2)
		strings_put(pairs, i + 1,
		    add_option(&argv, pairs->items[i], pairs->items[i + 1]));
	strings_add(&argv, "--bash");
	if (capture(strings_words(&argv),
		&(struct run_options){ .no_input = true, .merge_errors = true },
		&said, NULL) != 0)
		refuse_as_launcher(said);
}

/* The monitor answers with what it has said, which is escaped already. */
static bool
ask(const char *session, enum message_kind kind, const char *name,
    const char *value)
{
	AUTO_CLOSE int door = session_connect(session);
	AUTO_MESSAGE struct message reply = NO_MESSAGE;

	if (door == -1 ||
	    message_send(door, kind, WORDS(name, value), -1) == -1 ||
	    message_receive(door, &reply, REQUEST_MAX) != 1 ||
	    reply.words.count != 2) {
		warning("a session did not answer; it may be ending");
		return false;
	}
	fputs(reply.words.items[1], stderr);
	return *reply.words.items[0] != '\0';
}

/* A port of yours can lead to one session only. */
static bool
open_to_all(const struct strings *sessions, const char *name, const char *value,
    struct strings *results)
{
	const bool to_one = equal(name, "publish") && sessions->count > 1;
	const size_t count = to_one ? 1 : sessions->count;
	size_t opened = 0;

	for (size_t i = 0; i < count; i++)
		opened += ask(sessions->items[i], MSG_WIDEN, name, value);
	if (opened > 0)
		strings_addf(results, "open to %zu%s running session%s", opened,
		    opened < sessions->count ? " of the" : "",
		    plural(sessions->count));
	return opened == count;
}

/* A folder is kept either to write or to read. */
static bool
forget(const char *project, const char *name, const char *value)
{
	if (!ends_with(name, "allow") || !names_path(name))
		return project_options_remove(project, name, value);

	const bool written = project_options_remove(project, "allow", value);

	return project_options_remove(project, "ro-allow", value) || written;
}

bool
widen(const char *project, const char *name, const char *value, bool save)
{
	AUTO_STRINGS struct strings sessions = { 0 }, results = { 0 };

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
		(void)forget(project, name, value);
		project_options_add(project, name, value);
		strings_addf(
		    &results, "kept for each new session in %s", project);
	}

	const bool done = open_to_all(&sessions, name, value, &results);
	AUTO_FREE char *text = strings_join(&results, ", and ");

	if (results.count > 0)
		say("%s%s%s: %s", name, *value != '\0' ? " " : "", value, text);
	return done;
}

bool
narrow(const char *project, const char *name, const char *value)
{
	AUTO_STRINGS struct strings sessions = { 0 };
	const bool closes =
	    equal(name, "network-allow") || errand_named(name) != ERRANDS;
	bool found = forget(project, name, value);

	sessions_of(project, &sessions);
	for (size_t i = 0; i < sessions.count && closes; i++)
		found |= ask(sessions.items[i], MSG_NARROW, name, value);
	if (!found)
		return say_error(
		    "%s%s%s is not kept for %s; see claude-safe-allow --list",
		    name, *value != '\0' ? " " : "", value, project);
	say("%s%s%s: removed%s", name, *value != '\0' ? " " : "", value,
	    sessions.count > 0 && !closes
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

		if (rule != NULL && *rule != '-' && !strings_has(&kept, rule) &&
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
