#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/run.h"
#include "base/say.h"
#include "checks/results.h"

#define OUTPUT_MAX ((size_t)16 << 20)
#define WIDTH 70

static const struct {
	const char *status, *tag;
	enum colour colour;
} verdicts[] = { [PASS] = { "pass", "ok     ", GREEN },
	[WARN] = { "warn", "warning", YELLOW },
	[FAIL] = { "fail", "FAILED ", RED },
	[NOT_RUN] = { "not-run", "NOT RUN", RED } };

void
results_add(json_t *results, const char *id, const char *group,
    const struct finding *found)
{
	json_t *result = json_object();

	json_put(result, "id", json_string(id));
	json_put(result, "group", json_string(group));
	json_put(
	    result, "status", json_string(verdicts[found->verdict].status));
	json_put(result, "message", json_display(found->message));
	json_put(result, "fix",
	    found->fix != NULL ? json_display(found->fix) : json_null());
	json_push(results, result);
}

char *
last_words(const char *text)
{
	AUTO_STRINGS struct strings lines = { 0 };

	strings_split(&lines, text, "\r\n");
	if (lines.count == 0)
		return xstrdup("it ended without a word");

	const char *line = lines.items[lines.count - 1];
	const char *colon = strstr(line, ": ");

	if (after(line, "claude-safe") != NULL && colon != NULL)
		line = colon + 2;
	return xstrdup(
	    after(line, "error: ") != NULL ? after(line, "error: ") : line);
}

/* The child writes its messages, a NUL, and its results. */
char *
results_apart(
    json_t *results, void (*make)(json_t *, const void *), const void *argument)
{
	size_t length = 0;
	int ends[2];

	make_pipe(ends);

	const pid_t pid = fork();

	if (pid == -1)
		die_errno("fork");
	if (pid == 0) {
		json_t *own = json_array();

		if (dup2(ends[1], STDERR_FILENO) == -1)
			die_errno("dup2");
		make(own, argument);
		_exit(write_all(ends[1], "", 1) == -1 ||
		    json_dumpfd(own, ends[1], 0) == -1);
	}
	close_fd(&ends[1]);

	AUTO_FREE char *text = read_stream(ends[0], OUTPUT_MAX, &length);

	close_fd(&ends[0]);

	const int status = wait_for(pid);
	json_auto_t *made = status == 0 && text != NULL && strlen(text) < length
	    ? json_loads(text + strlen(text) + 1, 0, NULL)
	    : NULL;

	if (json_array_extend(results, made) == 0)
		return NULL;
	return last_words(text != NULL ? text : "");
}

static bool
has_verdict(const json_t *result, enum verdict verdict)
{
	return equal(json_text_at(result, "status"), verdicts[verdict].status);
}

size_t
results_count(const json_t *results, enum verdict verdict)
{
	const json_t *result;
	size_t i, count = 0;

	json_array_foreach(results, i, result)
		count += has_verdict(result, verdict);
	return count;
}

static void
print_names(struct strings *names, enum verdict verdict)
{
	AUTO_FREE char *line = strings_join(names, ", ");

	if (names->count > 0)
		print_tagged(verdicts[verdict].colour, verdicts[verdict].tag,
		    "%s", line);
	strings_free(names);
}

static bool
same_story(const json_t *result, const json_t *other)
{
	return other != NULL &&
	    equal(json_text_at(result, "message"),
		json_text_at(other, "message"));
}

/* To fit one screen, a check that passed is only named. */
static void
print_passed(const json_t *results, const char *group)
{
	AUTO_STRINGS struct strings names = { 0 };
	const json_t *result;
	size_t i, used = 0;

	json_array_foreach(results, i, result) {
		const char *id = json_text_at(result, "id");

		if (!equal(json_text_at(result, "group"), group) ||
		    !has_verdict(result, PASS))
			continue;
		if (used + strlen(id) > WIDTH) {
			print_names(&names, PASS);
			used = 0;
		}
		strings_add(&names, id);
		used += strlen(id) + 2;
	}
	print_names(&names, PASS);
}

/* Neighbouring results with the same message share a line. */
static void
print_each(const json_t *results, const char *group, enum verdict verdict)
{
	AUTO_STRINGS struct strings same = { 0 };
	json_auto_t *chosen = json_array();
	json_t *result;
	size_t i;

	json_array_foreach(results, i, result)
		if (equal(json_text_at(result, "group"), group) &&
		    has_verdict(result, verdict))
			json_push(chosen, json_incref(result));
	json_array_foreach(chosen, i, result) {
		strings_add(&same, json_text_at(result, "id"));
		if (same_story(result, json_array_get(chosen, i + 1)))
			continue;

		AUTO_FREE char *ids = strings_join(&same, ", ");

		print_tagged(verdicts[verdict].colour, verdicts[verdict].tag,
		    "%s: %s", ids, json_text_at(result, "message"));
		if (*json_text_at(result, "fix") != '\0')
			print("        fix: %s", json_text_at(result, "fix"));
		strings_free(&same);
	}
}

void
results_print(const json_t *results)
{
	static const char *const groups[][2] = { { "host", "The host" },
		{ "account", "The account" }, { "policy", "The policy" },
		{ "proof", "Tried from inside a session" } };

	for (size_t i = 0; i < COUNT(groups); i++) {
		const char *group = groups[i][0];
		const json_t *result;
		bool any = false;
		size_t at;

		json_array_foreach(results, at, result)
			any |= equal(json_text_at(result, "group"), group);
		if (!any)
			continue;
		print("%s", groups[i][1]);
		if (equal(group, "proof"))
			print_each(results, group, PASS);
		else
			print_passed(results, group);
		print_each(results, group, WARN);
		print_each(results, group, FAIL);
		print_each(results, group, NOT_RUN);
	}
}
