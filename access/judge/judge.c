#include <fcntl.h>
#include <stdlib.h>

#include "access/judge/judge.h"
#include "access/judge/private_data.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/user.h"

/* A grant that is in force, with the deny list that holds in it. */
struct scope {
	const struct grant *grant;
	const struct policy *policy; /* NULL away from the judge's trees */
	bool leaving; /* being revoked: only its guard rules still count */
	bool for_session;
};

static const struct policy *
policy_of(const struct grant *grant)
{
	const bool is_project = grant->folder != 0 && grant->kind != GRANT_TOOL;

	return policy_kept(is_project ? grant->path : NULL);
}

static bool
bears_on(const struct grant *grant, const struct strings *trees)
{
	for (size_t i = 0; i < trees->count; i++)
		if (paths_overlap(grant->path, trees->items[i]))
			return true;
	return false;
}

static void
add_scope(struct judge *judge, const struct grant *grant, bool for_session)
{
	if (grant_present(grant))
		judge->scopes[judge->count++] = (struct scope){ grant,
			bears_on(grant, &judge->trees) ? policy_of(grant)
						       : NULL,
			grant->phase == PHASE_REVOKING, for_session };
}

void
judge_update(struct judge *judge)
{
	if (!judge->accountless &&
	    (judge->record.originals == NULL ||
		record_outdated(&judge->record)))
		record_load(&judge->record);
	denials_put_all(&judge->record.denials, &judge->unsaved);
	free(judge->scopes);
	judge->scopes =
	    xcalloc(judge->record.count + judge->record.session_grants.count,
		sizeof(struct scope));
	judge->count = 0;
	for (size_t i = 0; i < judge->record.count; i++)
		add_scope(judge, &judge->record.grants[i], false);
	for (size_t i = 0; i < judge->record.session_grants.count; i++)
		add_scope(
		    judge, &judge->record.session_grants.items[i].grant, true);
}

void
judge_open(struct judge *judge, const char *tree)
{
	if (!judge->accountless || find_runner() != NULL) {
		judge->lacks_ids =
		    !rights_between(you()->uid, runner()->uid, runner()->gid);
		rights_formerly(runner()->former_uid, runner()->former_gid);
	}
	if (tree != NULL)
		strings_add_once(&judge->trees, tree);
	judge_update(judge);
}

void
judge_open_without_account(struct judge *judge, const struct strings *trees,
    const struct session_grants *for_session)
{
	struct record *record = &judge->record;
	struct stat st;

	judge->accountless = true;
	/* A damaged record keeps every pass from running. */
	(void)record_load(record);
	session_grants_free(&record->session_grants);
	for (size_t i = 0; for_session != NULL && i < for_session->count; i++)
		session_grants_add(
		    &record->session_grants, &for_session->items[i].grant, "");
	for (size_t i = 0; i < trees->count; i++)
		if (record_grant(record, trees->items[i]) == NULL &&
		    session_grants_at(
			&record->session_grants, trees->items[i]) == NULL &&
		    lstat(trees->items[i], &st) == 0)
			record_put_grant(record,
			    &(struct grant){ .path = trees->items[i],
				.kind = GRANT_WRITE,
				.phase = PHASE_DONE,
				.folder =
				    S_ISDIR(st.st_mode) ? st.st_ino : 0 });
	strings_add_all(&judge->trees, strings_words(trees));
	judge_open(judge, NULL);
}

void
judge_open_projects(struct judge *judge, const struct strings *trees)
{
	if (!record_load(&judge->record) ||
	    project_at(&judge->record, trees->items[0]) == NULL) {
		judge_open_without_account(judge, trees, NULL);
		return;
	}
	strings_add_all(&judge->trees, strings_words(trees));
	judge_open(judge, NULL);
}

void
judge_free(struct judge *judge)
{
	record_free(&judge->record);
	strings_free(&judge->trees);
	denials_free(&judge->unsaved);
	free(judge->scopes);
}

static const struct rule *
match_path(const struct scope *scope, enum rule_kind kind, const char *path,
    const struct node *node)
{
	const struct rule *rule =
	    policy_match(scope->policy, kind, path, is_folder(node));

	/* A link in place of such a folder would lead round the rule. */
	return rule == NULL && kind == RULE_GUARD && S_ISLNK(node->st.st_mode)
	    ? policy_guards_below(scope->policy, path)
	    : rule;
}

/* Where case is ignored, .mcp.json may be spelled with a long s. */
static const struct rule *
match(const struct scope *scope, enum rule_kind kind, const struct node *node)
{
	const char *rest = path_within(node->path, scope->grant->path);
	const struct rule *rule = match_path(scope, kind, node->path, node);

	if (rule != NULL || is_ascii(rest))
		return rule;

	AUTO_FREE char *folded = path_fold(rest);
	AUTO_FREE char *path = path_join(scope->grant->path, folded);

	return match_path(scope, kind, path, node);
}

const struct rule *
judge_rule(
    const struct judge *judge, enum rule_kind kind, const struct node *node)
{
	const struct rule *found = NULL;

	for (size_t i = 0; i < judge->count; i++) {
		const struct scope *scope = &judge->scopes[i];

		if (scope->policy == NULL ||
		    (scope->leaving && kind != RULE_GUARD) ||
		    !path_within(node->path, scope->grant->path))
			continue;

		const struct rule *rule = match(scope, kind, node);

		if (rule != NULL &&
		    (found == NULL || rule->origin < found->origin))
			found = rule;
	}
	return found;
}

bool
judge_guards_below(const struct judge *judge, const char *folder)
{
	for (size_t i = 0; i < judge->count; i++)
		if (judge->scopes[i].policy != NULL &&
		    path_below(folder, judge->scopes[i].grant->path) &&
		    policy_guards_below(judge->scopes[i].policy, folder) !=
			NULL)
			return true;
	return false;
}

bool
judge_obeys(const struct judge *judge, const char *file)
{
	const struct rule *rule;

	for (size_t i = 0; i < judge->count; i++)
		for (size_t n = 0; judge->scopes[i].policy != NULL &&
		     (rule = policy_rule(judge->scopes[i].policy, n)) != NULL;
		     n++)
			if (rule->origin == FROM_PROJECT &&
			    equal(rule->file, file))
				return true;
	return false;
}

uint32_t
judge_basis(const struct judge *judge, const char *tree)
{
	uint64_t hash = hash_text(PACKAGE_VERSION) +
	    (judge->accountless ? 0 : runner()->uid);

	for (size_t i = 0; i < judge->count; i++) {
		const struct scope *scope = &judge->scopes[i];
		const struct grant *grant = scope->grant;
		const struct rule *rule;

		if (scope->policy == NULL || !paths_overlap(grant->path, tree))
			continue;
		hash = (hash * 31 + hash_text(grant->path)) * 31 +
		    (uint64_t)grant->kind * PHASES + grant->phase;
		for (size_t n = 0;
		     (rule = policy_rule(scope->policy, n)) != NULL; n++)
			hash = hash * 31 + hash_text(rule->text) + rule->kind;
	}
	return (uint32_t)(hash ^ hash >> 32);
}

static const struct rule *
rule_named(const struct judge *judge, const char *text)
{
	const struct rule *rule = NULL;

	for (size_t i = 0; i < judge->count && rule == NULL; i++)
		if (judge->scopes[i].policy != NULL)
			rule = policy_find(judge->scopes[i].policy, text);
	return rule;
}

/* A recorded denial holds by path or by inode, while its rule is in force. */
static const struct denial *
recorded(const struct judge *judge, const struct node *node)
{
	const struct denial *denial =
	    denial_at(&judge->record.denials, node->path);

	if (denial == NULL &&
	    denials_have_inode(&judge->record.denials, node->st.st_ino)) {
		AUTO_FREE char *identity = node_identity(node);
		AUTO_FREE char *dated = node_dated_identity(node);

		denial = denial_of(&judge->record.denials, identity);
		if (denial == NULL)
			denial = denial_of(&judge->record.denials, dated);
	}
	if (denial == NULL || *denial->rule == '\0' || judge->cautious ||
	    rule_named(judge, denial->rule))
		return denial;
	return NULL;
}

/* What lies in a folder that may only be passed through is denied. */
static struct ruling
inherit(const struct ruling *parent)
{
	struct ruling ruling = *parent;

	if (parent->access == ACCESS_TRAVERSE)
		ruling.access = ACCESS_DENY;
	else if (parent->grant == NULL)
		return (struct ruling){ 0 };
	ruling.inherited = ruling.access == ACCESS_DENY;
	return ruling;
}

static bool
by_system(const struct rule *rule)
{
	return rule != NULL && rule->origin == FROM_SYSTEM;
}

static const struct grant *
grant_at(
    const struct judge *judge, const struct ruling *ruling, const char *path)
{
	for (size_t i = 0; i < judge->count; i++) {
		const struct grant *grant = judge->scopes[i].grant;

		if (judge->scopes[i].leaving || judge->scopes[i].for_session ||
		    !equal(grant->path, path))
			continue;
		/* A tool's grant never overrules what you have said. */
		if (grant->kind == GRANT_TOOL && ruling->reason != BY_DEFAULT &&
		    ruling->reason != BY_SIBLING_DENY)
			return NULL;
		return grant;
	}
	return NULL;
}

static struct ruling
ruling_by(const struct grant *grant)
{
	return (struct ruling){ .reason = BY_GRANT,
		.grant = grant,
		.access =
		    grant->kind == GRANT_WRITE ? ACCESS_WRITE : ACCESS_READ };
}

/* A session grant only adds to what is granted, and lifts no denial. */
static void
add_session_grants(
    const struct judge *judge, struct ruling *ruling, const char *path)
{
	if (ruling->reason != BY_DEFAULT && ruling->reason != BY_SIBLING_DENY &&
	    ruling->reason != BY_GRANT)
		return;
	for (size_t i = judge->count; i > 0 && judge->scopes[i - 1].for_session;
	     i--) {
		const struct scope *scope = &judge->scopes[i - 1];

		if (!scope->leaving && equal(scope->grant->path, path) &&
		    ruling_by(scope->grant).access > ruling->access)
			*ruling = ruling_by(scope->grant);
	}
}

static bool
leads_to_grant(const struct judge *judge, const char *path)
{
	for (size_t i = 0; i < judge->count; i++)
		if (!judge->scopes[i].leaving &&
		    path_below(judge->scopes[i].grant->path, path))
			return true;
	return false;
}

/* Root owns "/" and the like, which must not be closed to the runner. */
bool
is_managed_ancestor(const struct node *node)
{
	return owned_by_you(node) && node->parent != NULL &&
	    (you()->uid != 0 || path_within(node->path, you()->home) ||
		(node->st.st_mode & S_IXOTH) == 0);
}

static void
deny(struct ruling *ruling, enum reason reason, const struct rule *rule)
{
	*ruling = (struct ruling){ ACCESS_DENY, reason, ruling->grant, rule,
		NULL, false };
}

/*
 * Applies each reason to deny. A grant `by_name' lifts your rules for the node.
 */
static void
tighten(const struct judge *judge, struct ruling *ruling,
    const struct node *node, bool by_name)
{
	const struct denial *denial = recorded(judge, node);
	const struct rule *rule =
	    ruling->grant != NULL ? judge_rule(judge, RULE_DENY, node) : NULL;

	if (ruling->grant != NULL &&
	    (equal(node->path, you()->config) ||
		equal(node->path, you()->state)))
		deny(ruling, BY_NATURE, NULL);
	else if (by_system(rule) || (rule != NULL && !by_name))
		deny(ruling, BY_RULE, rule);
	else if (denial != NULL && (denial->named || ruling->grant != NULL)) {
		deny(ruling, BY_RECORD, rule_named(judge, denial->rule));
		ruling->denial = denial;
	} else if (ruling->grant != NULL && !by_name && is_private_data(node))
		deny(ruling, BY_DATA, NULL);
}

/*
 * A node starts with what its folder has. A grant at its own path then opens
 * it, and a rule or a recorded denial closes it. A closed folder that leads to
 * a grant is opened just enough to pass through.
 */
struct ruling
judge_node(const struct judge *judge, const struct ruling *parent,
    const struct node *node)
{
	struct ruling ruling = inherit(parent);

	if (by_system(ruling.rule) || ruling.reason == BY_NATURE)
		return ruling;

	const struct grant *grant = grant_at(judge, &ruling, node->path);

	if (grant != NULL)
		ruling = ruling_by(grant);
	add_session_grants(judge, &ruling, node->path);
	if (!ruling.inherited || ruling.grant == NULL)
		tighten(judge, &ruling, node,
		    grant != NULL && grant->kind != GRANT_TOOL);
	if (ruling.access >= ACCESS_READ || !is_folder(node) ||
	    by_system(ruling.rule) || !leads_to_grant(judge, node->path))
		return ruling;
	if (ruling.access == ACCESS_DENY)
		ruling.access = ACCESS_TRAVERSE;
	else if (is_managed_ancestor(node))
		ruling = (struct ruling){ .access = ACCESS_TRAVERSE,
			.reason = BY_SIBLING_DENY };
	return ruling;
}

struct descent {
	const struct judge *judge;
	const char *path;
	struct ruling *ruling;
	bool arrived;
};

static void
descend(struct node *node, void *context)
{
	struct descent *descent = context;

	*descent->ruling = judge_node(descent->judge, descent->ruling, node);
	descent->arrived = equal(node->path, descent->path);
	walk_towards(node, descent->path, descend, descent);
}

bool
judge_path(const struct judge *judge, const char *path, struct ruling *ruling)
{
	struct descent descent = { judge, path, ruling, false };

	*ruling = (struct ruling){ 0 };
	walk_towards(NULL, path, descend, &descent);
	return descent.arrived;
}
