/* What the runner should have at a path, given the grants and the deny list. */
#pragma once

#include "access/acl/rights.h"
#include "access/record/record.h"
#include "access/walk/node.h"
#include "policy/deny.h"

#define AUTO_JUDGE __attribute__((cleanup(judge_free)))
#define NO_JUDGE                    \
	{                           \
		.record = NO_RECORD \
	}

enum reason {
	BY_DEFAULT, /* no grant is near */
	BY_GRANT,
	BY_SIBLING_DENY, /* it is, or lies beside, an ancestor of a grant */
	BY_RULE,
	BY_RECORD, /* a denial that has stayed: see struct denial */
	BY_KEY,	   /* it holds a private key */
	BY_TOKEN,  /* see package_settings.h */
	BY_DATA,   /* its own mode closes it: see private_data.h */
	BY_NATURE, /* it is claude-safe's own */
};

/* What it points to lasts until the judge's record is next loaded. */
struct ruling {
	enum access access;
	enum reason reason;
	const struct grant *grant; /* the nearest, at or above */
	const struct rule *rule;
	const struct denial *denial;
	bool inherited; /* a folder above is what was denied */
};

struct judge {
	struct record record;
	struct scope *scopes; /* the grants in force, with their deny lists */
	size_t count;
	struct strings trees;
	struct denials unsaved; /* those that did not fit on the disk */
	/* Keeps recorded denials whose rule this process does not know. */
	bool cautious;
	/* With no account, the record is only in memory. */
	bool accountless;
	bool lacks_ids; /* rights_between() failed, so no pass may run */
};

/* Loads the record, and the deny lists that bear on this tree. */
void judge_open(struct judge *, const char *tree);
/*
 * With no account there are no grants, so the judge is given these trees as
 * grants that are never saved. `for_session' may be NULL.
 */
void judge_open_without_account(struct judge *, const struct strings *trees,
    const struct session_grants *for_session);
/* One or the other, by whether the first of the trees is granted. */
void judge_open_projects(struct judge *, const struct strings *trees);
/* Takes up a record that was edited, here or by another process. */
void judge_update(struct judge *);
void judge_free(struct judge *);

/* Whether we would set the ACLs in this folder if a grant lay below it. */
bool is_managed_ancestor(const struct node *);

struct ruling judge_node(
    const struct judge *, const struct ruling *parent, const struct node *);
/* The same from "/" down. False if nothing is there. */
bool judge_path(const struct judge *, const char *path, struct ruling *);
/*
 * Turns a grant into a denial if the file holds a private key or a token. With
 * `briefly', it looks for a key only in a private file and among tests.
 */
void judge_content(
    struct ruling *, const struct node *, const struct rights *, bool briefly);
/* Whether its path in the grant has a word such as "test" or "fixture". */
bool is_named_as_test(const struct node *, const struct grant *);
/* The rule's text, the kind of content, or "" if you restricted the file. */
const char *denial_cause(const struct ruling *);

/* A hash of the grants and rules in force in a tree. */
uint32_t judge_basis(const struct judge *, const char *tree);

/* The rule of any deny list in force at this node. */
const struct rule *judge_rule(
    const struct judge *, enum rule_kind, const struct node *);

/* Whether a guard rule names this folder, as one does .vscode. */
bool judge_guards_below(const struct judge *, const char *folder);
/* Whether a file is a project's deny list, or a part of one. */
bool judge_obeys(const struct judge *, const char *file);
