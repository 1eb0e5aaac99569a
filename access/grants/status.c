#include <unistd.h>

#include "access/grants/ancestors.h"
#include "access/grants/status.h"
#include "access/judge/package_settings.h"
#include "access/reconcile/tree.h"
#include "access/walk/walk.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/state.h"
#include "channel/stand_in.h"
#include "git/parts.h"
#include "policy/held.h"
#include "policy/sessions.h"

struct survey {
	const char *path;
	json_t *lines; /* by encoded path */
	json_int_t drift;
};

static const char *const kinds[] = { "read-write", "read-only", "tool" };

static const char *
access_name(int rights, bool folder)
{
	if (rights & W_OK)
		return "read-write";
	if (rights & R_OK)
		return "read-only";
	return folder && rights != 0 ? "traverse" : "deny";
}

static void
put_reason(json_t *line, const struct ruling *ruling)
{
	static const char *const reasons[] = { [BY_DEFAULT] = "no grant",
		[BY_GRANT] = "grant",
		[BY_SIBLING_DENY] = "shield",
		[BY_RULE] = "rule",
		[BY_RECORD] = "rule",
		[BY_KEY] = "private key",
		[BY_TOKEN] = "token",
		[BY_DATA] = "private data folder",
		[BY_NATURE] = "claude-safe's own" };
	const bool restricted =
	    ruling->reason == BY_RECORD && ruling->rule == NULL;

	json_put(line, "reason",
	    json_string(restricted ? "restricted" : reasons[ruling->reason]));
	if (ruling->grant != NULL)
		json_put(line, "grant", json_display(ruling->grant->path));
	if (ruling->rule == NULL)
		return;
	json_put(line, "rule", json_display(ruling->rule->text));
	json_put(line, "file", json_display(ruling->rule->file));
	json_put(line, "line", json_integer(ruling->rule->line));
}

static json_t *
line_for(struct survey *survey, const char *path, const char *access)
{
	AUTO_FREE char *key = encode_bytes(path);
	json_t *line = json_object_at(survey->lines, key);

	json_put(line, "path", json_display(path));
	json_put(line, "access", json_string(access));
	return line;
}

static void
observe(const struct result *result, void *context)
{
	const struct node *node = result->node;
	const struct ruling *ruling = result->ruling;
	const struct rights *rights = result->rights;
	struct survey *survey = context;
	const bool root =
	    ruling->grant != NULL && equal(ruling->grant->path, node->path);
	const bool closed =
	    ruling->access == ACCESS_DENY || ruling->access == ACCESS_TRAVERSE;

	survey->drift += result->outcome == RIGHTS_CHANGED;
	if (rights == NULL || !paths_overlap(node->path, survey->path))
		return;
	if (ruling->grant != NULL
		? ruling->inherited && ruling->access == ACCESS_DENY
		: !owned_by_you(node))
		return;
	if (!root && !closed && rights_entry(rights) != ACCESS_DENY)
		return;

	json_t *line = line_for(survey, node->path,
	    access_name(rights_effective(rights), is_folder(node)));

	put_reason(line, ruling);
	json_put(line, "state",
	    json_string(
		closed && (rights_effective(rights) & (R_OK | W_OK)) != 0
		    ? "drifted"
		    : "ok"));
}

static const char *
state_of(const struct grant *grant, bool present, bool drifted)
{
	if (grant->phase == PHASE_REVOKING)
		return "unfinished revoke";
	if (!present)
		return "missing";
	if (grant->phase == PHASE_GRANTING)
		return "unfinished grant";
	return drifted ? "drifted" : "ok";
}

static void
survey_grant(
    struct survey *survey, struct judge *judge, const struct grant *grant)
{
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass = NEW_PASS(&survey_job, judge, &guards);
	AUTO_FREE char *key = encode_bytes(grant->path);
	const bool present = grant_present(grant);

	pass.alone = true;
	pass.observe = observe;
	pass.context = survey;
	survey->drift = 0;
	if (present)
		reconcile_tree(&pass, grant->path,
		    grant->kind == GRANT_TOOL ? 0 : ALL_LEVELS);

	json_t *line = json_object_get(survey->lines, key);

	if (line == NULL || !present)
		line = line_for(survey, grant->path, "none");
	json_put(line, "granted", json_string(kinds[grant->kind]));
	json_put(line, "differing", json_integer(survey->drift));
	json_put(line, "state",
	    json_string(state_of(grant, present, survey->drift > 0)));
}

static void
survey_session_grants(struct survey *survey, struct judge *judge)
{
	for (size_t i = 0; i < judge->record.session_grants.count; i++) {
		const struct session_grant *session_grant =
		    &judge->record.session_grants.items[i];
		const char *path = session_grant->grant.path;
		AUTO_FREE char *key = encode_bytes(path);

		if (!paths_overlap(path, survey->path))
			continue;
		survey_grant(survey, judge, &session_grant->grant);
		json_put(json_object_at(survey->lines, key), "allowed",
		    json_string(session_is_live(session_grant->session)
			    ? "for a running session"
			    : "for a session that is over, until the next launch"));
	}
}

static void
mark_held(json_t *line)
{
	json_put(line, "access", json_string("held"));
	json_put(line, "reason", json_string("guarded, and not accepted"));
	json_put(line, "state", json_string("held"));
	json_object_del(line, "rule");
}

static void
survey_held(struct survey *survey)
{
	AUTO_HELD_LIST struct held_list list = held_list(WORDS(survey->path));

	for (size_t i = 0; i < list.count; i++)
		mark_held(line_for(survey, list.items[i].path, "held"));
}

static json_t *
sorted(json_t *lines)
{
	AUTO_STRINGS struct strings keys = { 0 };
	json_t *list = json_array();
	const char *key;
	json_t *line;

	json_object_foreach(lines, key, line)
		strings_add(&keys, key);
	strings_sort(&keys);
	for (size_t i = 0; i < keys.count; i++)
		json_push(
		    list, json_incref(json_object_get(lines, keys.items[i])));
	return list;
}

json_t *
status_list(const char *path)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	AUTO_GUARDS struct guards guards = NO_GUARDS;
	AUTO_PASS struct pass pass =
	    NEW_PASS(&survey_ancestors_job, &judge, &guards);
	json_auto_t *lines = json_object();
	struct survey survey = { path, lines, 0 };

	judge_open(&judge, path);
	pass.observe = observe;
	pass.context = &survey;
	ancestors_reconcile(&pass, NULL);
	for (size_t i = 0; i < judge.record.denials.count; i++)
		if (judge.record.denials.items[i].named)
			reconcile_tree(
			    &pass, judge.record.denials.items[i].path, 0);
	for (size_t i = 0; i < judge.record.count; i++) {
		const struct grant *grant = &judge.record.grants[i];

		if (paths_overlap(grant->path, path))
			survey_grant(&survey, &judge, grant);
	}
	survey_session_grants(&survey, &judge);
	survey_held(&survey);
	return sorted(lines);
}

struct inquiry {
	struct judge *judge;
	const char *path;
	struct ruling ruling;
	bool barred; /* by a folder above */
	json_t *answer;
};

/* How a file's stand-in starts, before any session has edited it. */
static void
put_stand_in(json_t *answer, const struct node *node)
{
	AUTO_FREE char *example = example_for(node->path);

	if (is_package_settings(node->name))
		json_put(answer, "stand_in", json_string("settings"));
	else if (example == NULL)
		json_put(answer, "stand_in", json_string("empty"));
	else {
		json_put(answer, "stand_in", json_string("example"));
		json_put(answer, "example", json_display(example));
	}
}

static void
inquire(struct node *node, void *context)
{
	struct inquiry *inquiry = context;
	AUTO_FREE struct rights *rights = rights_read(node->fd, &node->st);
	const int own = rights != NULL ? rights_effective(rights)
				       : (int)(node->st.st_mode & S_IRWXO);
	const int may = inquiry->barred ? 0 : own;
	const struct ruling ruling =
	    judge_node(inquiry->judge, &inquiry->ruling, node);

	/* Below a sibling deny, that deny is still the reason. */
	if (ruling.reason != BY_DEFAULT ||
	    inquiry->ruling.access != ACCESS_DENY)
		inquiry->ruling = ruling;
	inquiry->barred = (may & X_OK) == 0;
	if (walk_towards(node, inquiry->path, inquire, inquiry) ||
	    !equal(node->path, inquiry->path))
		return;
	judge_content(&inquiry->ruling, node, rights, false);

	const struct rule *guard = inquiry->ruling.access == ACCESS_WRITE
	    ? judge_rule(inquiry->judge, RULE_GUARD, node)
	    : NULL;
	const bool closed = inquiry->ruling.access == ACCESS_DENY;

	if (guard != NULL)
		inquiry->ruling.rule = guard;
	if (HAS_NAMESPACES && closed && inquiry->ruling.grant != NULL &&
	    !inquiry->ruling.inherited && S_ISREG(node->st.st_mode) &&
	    !owned_by_runner(node))
		put_stand_in(inquiry->answer, node);
	json_put(inquiry->answer, "access",
	    json_string(access_name(may, is_folder(node))));
	put_reason(inquiry->answer, &inquiry->ruling);
	if (guard != NULL ||
	    (inquiry->ruling.access == ACCESS_WRITE && rights != NULL &&
		git_part(node) > GIT_FOLDER))
		json_put(inquiry->answer, "reason", json_string("guarded"));
	json_put(inquiry->answer, "state",
	    json_string(
		inquiry->ruling.reason != BY_DEFAULT && closed != (may == 0)
		    ? "drifted"
		    : "ok"));
}

json_t *
status_why(const char *path)
{
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	struct inquiry inquiry = {
		.judge = &judge, .path = path, .answer = json_object()
	};

	judge_open(&judge, path);
	json_put(inquiry.answer, "path", json_display(path));
	walk_towards(NULL, path, inquire, &inquiry);

	AUTO_HELD struct held held = held_get(path, false);

	if (held.kind == HELD_FILE)
		mark_held(inquiry.answer);
	return inquiry.answer;
}
