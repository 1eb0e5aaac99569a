/*
 * What the runner may do at a path, one row for each case. Paths are relative
 * to a home of the test's own, and so is the system's list: see local.am.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/judge/judge.h"
#include "access/walk/walk.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "tests/unit/unit.h"

#define OURS ".config/claude-safe"
#define STATE ".local/state/claude-safe"

static const char *const tree[] = { "p/file", "p/.env", "p/src/main",
	"p/src/deep/file", "p/db/PG_VERSION", "p/db/table", "p/open/PG_VERSION",
	"p2/file", "work/q/file", "work/notes", "tool/bin/cc",
	".config/claude-safe/config", ".local/state/claude-safe/access.json",
	NULL };

struct row {
	const char *name;
	const char *path;
	enum access access;
	enum reason reason;
	/* The paths that are granted, by kind, with spaces between them. */
	const char *write, *read, *tool;
	const char *session_write, *session_read;
	const char *revoking; /* which of those is being revoked */
	const char *replaced; /* which is no longer the folder that it was */
	/* The deny lists. The shipped rules apply as well. */
	const char *system, *yours, *project;
	/* A recorded denial: where it was made, and where that file is now. */
	const char *denied, *now_at;
	const char *by_rule; /* NULL if you restricted the file */
	bool cautious;
};

#define ROW(title, where, may, why, ...)                           \
	{                                                          \
		.name = (title), .path = (where), .access = (may), \
		.reason = (why), __VA_ARGS__                       \
	}

/* clang-format off */
static struct row rows[] = {
	/* Grants. */
	ROW("with no grant, nothing is decided",
	    "p/.env", ACCESS_NONE, BY_DEFAULT, .write = ""),
	ROW("a granted folder is writable",
	    "p", ACCESS_WRITE, BY_GRANT, .write = "p"),
	ROW("a grant reaches any depth",
	    "p/src/deep/file", ACCESS_WRITE, BY_GRANT, .write = "p"),
	ROW("a read-only grant is readable",
	    "p/src/main", ACCESS_READ, BY_GRANT, .read = "p"),
	ROW("one file can be granted",
	    "p/file", ACCESS_WRITE, BY_GRANT, .write = "p/file"),
	ROW("a read-only grant narrows the grant above it",
	    "p/src/main", ACCESS_READ, BY_GRANT, .write = "p", .read = "p/src"),
	ROW("a writable grant widens the grant above it",
	    "p/src/main", ACCESS_WRITE, BY_GRANT, .read = "p", .write = "p/src"),
	ROW("a nested grant changes nothing beside it",
	    "p/file", ACCESS_READ, BY_GRANT, .read = "p", .write = "p/src"),
	ROW("a grant does not pass to another folder of its name",
	    "p/file", ACCESS_NONE, BY_DEFAULT, .write = "p", .replaced = "p"),

	/* Ancestors, and their sibling deny. */
	ROW("the root folder is left alone",
	    "/", ACCESS_NONE, BY_DEFAULT, .write = "p"),
	ROW("a shared folder above the home is left alone",
	    "/tmp", ACCESS_NONE, BY_DEFAULT, .write = "p"),
	ROW("your home can only be passed through",
	    "", ACCESS_TRAVERSE, BY_SIBLING_DENY, .write = "p"),
	ROW("an ancestor can only be passed through",
	    "work", ACCESS_TRAVERSE, BY_SIBLING_DENY, .write = "work/q"),
	ROW("a file beside a grant is denied",
	    "work/notes", ACCESS_DENY, BY_SIBLING_DENY, .write = "work/q"),
	ROW("a folder whose name only starts as the grant's is denied",
	    "p2", ACCESS_DENY, BY_SIBLING_DENY, .write = "p"),

	/* Tool grants. */
	ROW("a tool is readable",
	    "tool/bin/cc", ACCESS_READ, BY_GRANT, .tool = "tool"),
	ROW("a tool does not narrow your grant",
	    "p/src/main", ACCESS_WRITE, BY_GRANT, .write = "p", .tool = "p/src"),
	ROW("a tool does not lift a rule",
	    "tool", ACCESS_DENY, BY_RULE, .tool = "tool", .yours = "tool/"),
	ROW("a tool does not open a denied folder",
	    "p/src/deep/file", ACCESS_DENY, BY_RULE,
	    .write = "p", .tool = "p/src/deep", .yours = "src/"),

	/* Session grants. */
	ROW("a session grant opens a folder",
	    "p2/file", ACCESS_WRITE, BY_GRANT, .session_write = "p2"),
	ROW("a session grant can be read-only",
	    "p2/file", ACCESS_READ, BY_GRANT, .session_read = "p2"),
	ROW("a session grant has ancestors",
	    "work", ACCESS_TRAVERSE, BY_SIBLING_DENY, .session_read = "work/q"),
	ROW("a session grant widens a read-only grant",
	    "p/file", ACCESS_WRITE, BY_GRANT, .read = "p", .session_write = "p"),
	ROW("a session grant narrows no grant",
	    "p/file", ACCESS_WRITE, BY_GRANT, .write = "p", .session_read = "p"),
	ROW("the wider of two session grants holds",
	    "p/file", ACCESS_WRITE, BY_GRANT,
	    .session_write = "p", .session_read = "p"),
	ROW("a session grant lifts no rule",
	    "p/.env", ACCESS_DENY, BY_RULE,
	    .write = "p", .session_write = "p/.env"),
	ROW("a session grant does not open a denied folder",
	    "p/src/main", ACCESS_DENY, BY_RULE,
	    .write = "p", .session_write = "p/src/main", .yours = "src/"),

	/* Rules. */
	ROW("a shipped rule denies",
	    "p/.env", ACCESS_DENY, BY_RULE, .write = "p"),
	ROW("your rule denies",
	    "p/file", ACCESS_DENY, BY_RULE, .write = "p", .yours = "file"),
	ROW("the project's rule denies",
	    "p/file", ACCESS_DENY, BY_RULE, .write = "p", .project = "file"),
	ROW("the system's rule denies",
	    "p/file", ACCESS_DENY, BY_RULE, .write = "p", .system = "file"),
	ROW("a rule leaves other names open",
	    "p/src/main", ACCESS_WRITE, BY_GRANT, .write = "p", .yours = "file"),
	ROW("a project's rule binds no other project",
	    "p2/file", ACCESS_WRITE, BY_GRANT,
	    .write = "p p2", .project = "file"),
	ROW("a project's rule binds a grant inside it",
	    "p/src/main", ACCESS_DENY, BY_RULE,
	    .write = "p p/src", .project = "main"),
	ROW("your exception cancels a shipped rule",
	    "p/.env", ACCESS_WRITE, BY_GRANT, .write = "p", .yours = "!.env"),
	ROW("a folder is denied by a rule",
	    "p/src", ACCESS_DENY, BY_RULE, .write = "p", .yours = "src/"),
	ROW("all that is in a denied folder is denied",
	    "p/src/deep/file", ACCESS_DENY, BY_RULE,
	    .write = "p", .yours = "src/"),

	/* Grants by name. */
	ROW("a grant by name lifts your rule",
	    "p/file", ACCESS_READ, BY_GRANT,
	    .write = "p", .read = "p/file", .yours = "file"),
	ROW("a grant by name lifts the project's rule",
	    "p/file", ACCESS_WRITE, BY_GRANT,
	    .write = "p p/file", .project = "file"),
	ROW("a grant by name does not lift the system's rule",
	    "p/file", ACCESS_DENY, BY_RULE,
	    .write = "p p/file", .system = "file", .yours = "file"),
	ROW("the system's rule outranks that of a project further up",
	    "p/src/main", ACCESS_DENY, BY_RULE,
	    .write = "p p/src p/src/main", .system = "./main", .project = "main"),
	ROW("a grant by name opens a file in a denied folder",
	    "p/src/main", ACCESS_WRITE, BY_GRANT,
	    .write = "p p/src/main", .yours = "src/"),
	ROW("a denied folder can be passed through to a grant",
	    "p/src", ACCESS_TRAVERSE, BY_RULE,
	    .write = "p p/src/main", .yours = "src/"),
	ROW("the rest of that folder stays denied",
	    "p/src/deep", ACCESS_DENY, BY_RULE,
	    .write = "p p/src/main", .yours = "src/"),
	ROW("a folder that the system denies cannot be passed through",
	    "p/src", ACCESS_DENY, BY_RULE,
	    .write = "p p/src/main", .system = "src/"),
	ROW("no grant opens a file in a folder that the system denies",
	    "p/src/main", ACCESS_DENY, BY_RULE,
	    .write = "p p/src/main", .system = "src/"),

	/* Recorded denials. */
	ROW("a restricted file is denied",
	    "p/file", ACCESS_DENY, BY_RECORD,
	    .write = "p", .denied = "p/file", .now_at = "p/file"),
	ROW("a restriction leaves other files open",
	    "p/src/main", ACCESS_WRITE, BY_GRANT,
	    .write = "p", .denied = "p/file", .now_at = "p/file"),
	ROW("a restriction holds away from any grant",
	    "p/file", ACCESS_DENY, BY_RECORD,
	    .denied = "p/file", .now_at = "p/file"),
	ROW("a restriction covers what is in a folder",
	    "p/src/main", ACCESS_DENY, BY_RECORD,
	    .write = "p", .denied = "p/src", .now_at = "p/src"),
	ROW("a restriction outranks a session grant",
	    "p/file", ACCESS_DENY, BY_RECORD,
	    .session_write = "p/file", .denied = "p/file", .now_at = "p/file"),
	ROW("a restriction binds a new file at its path",
	    "p/file", ACCESS_DENY, BY_RECORD,
	    .write = "p", .denied = "p/file", .now_at = "p/src/main"),
	ROW("a restriction follows a renamed file",
	    "p/src/main", ACCESS_DENY, BY_RECORD,
	    .write = "p", .denied = "p/file", .now_at = "p/src/main"),
	ROW("a rule's denial follows a renamed file",
	    "p/file", ACCESS_DENY, BY_RECORD, .write = "p", .yours = "old",
	    .denied = "p/old", .now_at = "p/file", .by_rule = "old"),
	ROW("a rule's denial ends with the rule",
	    "p/file", ACCESS_WRITE, BY_GRANT, .write = "p",
	    .denied = "p/old", .now_at = "p/file", .by_rule = "old"),
	ROW("a cautious judge keeps a denial whose rule it does not know",
	    "p/file", ACCESS_DENY, BY_RECORD, .write = "p", .cautious = true,
	    .denied = "p/old", .now_at = "p/file", .by_rule = "old"),
	ROW("a rule's denial does not hold away from any grant",
	    "p/file", ACCESS_NONE, BY_DEFAULT, .cautious = true,
	    .denied = "p/old", .now_at = "p/file", .by_rule = "old"),
	ROW("a rule that still matches is the reason, not its record",
	    "p/file", ACCESS_DENY, BY_RULE, .write = "p", .yours = "file",
	    .denied = "p/file", .now_at = "p/file", .by_rule = "file"),

	/* claude-safe's own folders. */
	ROW("our settings are denied within a grant",
	    OURS "/config", ACCESS_DENY, BY_NATURE, .write = ".config"),
	ROW("our state is denied within a grant",
	    STATE, ACCESS_DENY, BY_NATURE, .read = ".local"),
	ROW("no grant by name opens our folder",
	    OURS, ACCESS_DENY, BY_NATURE, .write = OURS),
	ROW("no grant by name opens a file in our folder",
	    OURS "/config", ACCESS_DENY, BY_NATURE,
	    .write = ".config " OURS "/config"),

	/* Private data. Only p/db is closed by its mode. */
	ROW("a private data folder is denied",
	    "p/db", ACCESS_DENY, BY_DATA, .write = "p"),
	ROW("what is in a private data folder is denied",
	    "p/db/table", ACCESS_DENY, BY_DATA, .write = "p"),
	ROW("a data folder that anyone can read is not private",
	    "p/open", ACCESS_WRITE, BY_GRANT, .write = "p"),
	ROW("a grant by name opens a private data folder",
	    "p/db/table", ACCESS_WRITE, BY_GRANT, .write = "p p/db"),

	/* A grant that is being revoked. */
	ROW("a grant that is being revoked gives nothing",
	    "p/file", ACCESS_NONE, BY_DEFAULT, .write = "p", .revoking = "p"),
	ROW("a session grant that is being revoked gives nothing",
	    "p/file", ACCESS_NONE, BY_DEFAULT,
	    .session_write = "p", .revoking = "p"),
	ROW("a grant that is being revoked has no ancestors",
	    "", ACCESS_NONE, BY_DEFAULT, .write = "p", .revoking = "p"),
	ROW("a grant that is being revoked falls to the sibling deny",
	    "p", ACCESS_DENY, BY_SIBLING_DENY, .write = "p p2", .revoking = "p"),
	ROW("a grant that is being revoked falls to the grant above it",
	    "p/src/main", ACCESS_READ, BY_GRANT,
	    .read = "p", .write = "p/src", .revoking = "p/src"),
	ROW("a project that is being revoked takes its rules along",
	    "p/src/main", ACCESS_WRITE, BY_GRANT,
	    .write = "p p/src", .revoking = "p", .project = "main"),
};
/* clang-format on */

static char home[] = "/tmp/judge.XXXXXX";

static char *
in_home(const char *path)
{
	if (*path == '\0')
		return xstrdup(you()->home);
	return *path == '/' ? xstrdup(path) : path_join(you()->home, path);
}

static void
put(const char *path, const char *line)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *text = format("%s\n", line != NULL ? line : "");
	AUTO_CLOSE int dir = make_beneath(AT_FDCWD, parent, 0755);

	assert_int_equal(
	    replace_file(dir, path_name(path), text, strlen(text), 0644), 0);
}

static bool
names(const char *field, const char *path)
{
	return field != NULL && equal(field, path);
}

/* Without a session, the grants are lasting ones. */
static void
add_grants(struct record *record, const struct row *row, const char *list,
    enum grant_kind kind, const char *session)
{
	AUTO_FREE char *copy = xstrdup(list != NULL ? list : "");
	char *rest;

	for (const char *name = strtok_r(copy, " ", &rest); name != NULL;
	     name = strtok_r(NULL, " ", &rest)) {
		AUTO_FREE char *path = in_home(name);
		struct grant grant = { .path = path, .kind = kind };
		struct stat st;

		assert_int_equal(
		    stat(names(row->replaced, name) ? "." : path, &st), 0);
		grant.folder = S_ISDIR(st.st_mode) ? st.st_ino : 0;
		grant.phase =
		    names(row->revoking, name) ? PHASE_REVOKING : PHASE_DONE;
		if (session != NULL)
			session_grants_add(
			    &record->session_grants, &grant, session);
		else
			record_put_grant(record, &grant);
	}
}

static void
identify(struct node *node, void *identity)
{
	*(char **)identity = node_identity(node);
}

static void
add_denial(struct record *record, const struct row *row)
{
	AUTO_FREE char *path = in_home(row->denied);
	AUTO_FREE char *now_at = in_home(row->now_at);
	AUTO_FREE char *rule =
	    xstrdup(row->by_rule != NULL ? row->by_rule : "");
	AUTO_FREE char *identity = NULL;

	assert_true(walk_to(now_at, identify, &identity));
	denials_put(&record->denials,
	    &(struct denial){ .path = path,
		.identity = identity,
		.rule = rule,
		.named = row->by_rule == NULL });
}

static bool
holds(struct judge *judge, const struct row *row)
{
	AUTO_FREE char *path = in_home(row->path);
	struct ruling ruling;

	judge_open(judge, you()->home);

	const bool found = judge_path(judge, path, &ruling);

	if (found && ruling.access == row->access &&
	    ruling.reason == row->reason)
		return true;
	fprintf(stderr, "%s: access %d for reason %d, not %d for reason %d\n",
	    path, ruling.access, ruling.reason, row->access, row->reason);
	return false;
}

TEST(judge_row)
{
	const struct row *row = *state;
	AUTO_JUDGE struct judge judge = NO_JUDGE;
	struct record *record = &judge.record;

	judge.accountless = true;
	judge.cautious = row->cautious;
	put("etc/claude-safe/deny-paths.conf", row->system);
	put(OURS "/deny-paths.conf", row->yours);
	put("p/deny-paths.conf", row->project);
	add_grants(record, row, row->write, GRANT_WRITE, NULL);
	add_grants(record, row, row->read, GRANT_READ, NULL);
	add_grants(record, row, row->tool, GRANT_TOOL, NULL);
	add_grants(record, row, row->session_read, GRANT_READ, "one");
	add_grants(record, row, row->session_write, GRANT_WRITE, "two");
	if (row->denied != NULL)
		add_denial(record, row);

	/* A process reads each deny list only once, so each row has its own. */
	const pid_t child = fork();

	assert_int_not_equal(child, -1);
	if (child == 0)
		_exit(holds(&judge, row) ? 0 : 1);
	assert_int_equal(wait_for(child), 0);
}

static int
make_tree(__attribute__((unused)) void **state)
{
	umask(022);
	for (const char *const *path = tree; *path != NULL; path++)
		put(*path, NULL);
	return chmod("p/db", 0700);
}

int
main(void)
{
	struct CMUnitTest tests[COUNT(rows)];

	for (size_t i = 0; i < COUNT(rows); i++)
		tests[i] = (struct CMUnitTest){ .name = rows[i].name,
			.test_func = judge_row,
			.initial_state = &rows[i] };
	if (mkdtemp(home) == NULL || chdir(home) == -1 ||
	    setenv("HOME", home, 1) == -1 || unsetenv("SUDO_UID") == -1)
		return 1;

	const int failed = cmocka_run_group_tests(tests, make_tree, NULL);

	return run(WORDS("rm", "-rf", home), NULL) != 0 || failed != 0;
}
