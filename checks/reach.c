#include <stdlib.h>

#include "access/ownership/ownership.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "base/table.h"
#include "base/user.h"
#include "channel/sudo.h"
#include "checks/programs.h"
#include "checks/reach.h"
#include "policy/sessions.h"

/* With -k, a password that sudo remembers cannot be mistaken for a rule. */
#define SUDO "sudo", "-k", "-n"
#define ANCESTORS_MAX 4096

static const struct run_options unattended = { .folder = "/",
	.environment = WORDS("PATH=" SYSTEM_PATH),
	.no_input = true,
	.quiet = true,
	.detached = true };

int
ask_runner(const char *const *command, char **output)
{
	const char *name = runner()->name;
	AUTO_STRINGS struct strings argv = { 0 };

	/* Otherwise a refusal by sudo could pass for the command's answer. */
	if (run(WORDS(SUDO, "-u", name, "true"), &unattended) != 0)
		die("cannot run as %s through sudo; run claude-safe-install",
		    name);
	strings_add_all(&argv, WORDS(SUDO, "-u", name, "--"));
	strings_add_all(&argv, command);
	return capture(strings_words(&argv), &unattended, output, NULL);
}

/* A rule that wants a password is of no use to a locked account. */
struct finding
check_runner_sudo(void)
{
	const char *name = runner()->name;
	AUTO_FREE char *fix =
	    format("remove the rule that sudo -l -U %s shows", name);
	AUTO_FREE char *output = NULL;

	if (ask_runner(WORDS(SUDO, "-l"), &output) == 0)
		return finding(FAIL, fix, "%s may use sudo", name);
	return finding(PASS, NULL, "%s may not use sudo", name);
}

struct finding
check_runner_cron(void)
{
	const char *name = runner()->name;
	AUTO_FREE char *fix = format("run sudo crontab -r -u %s", name);
	AUTO_FREE char *output = NULL;

	if (have_program("crontab") &&
	    ask_runner(WORDS("crontab", "-l"), &output) == 0)
		return finding(FAIL, fix, "%s has a crontab", name);
	return finding(PASS, NULL, "%s has no crontab", name);
}

/*
 * The tables are keyed by process id. `yours' holds your processes whose names
 * start with "claude", which includes the launcher.
 */
struct processes {
	struct table parents, yours;
	struct strings runners;
};

/* launchd starts these for any account that uses a service, and keeps them. */
static bool
is_system_agent(uint64_t parent, const char *program)
{
	const char *const *agents = ON_MACOS(WORDS("/System/Library/*",
	    "/usr/libexec/*", "/usr/sbin/cfprefsd", "/usr/sbin/distnoted"));

	return agents != NULL && parent == 1 && words_match(agents, program);
}

static void
add_process(struct processes *all, const char *line)
{
	AUTO_STRINGS struct strings words = { 0 };
	uint64_t parent, uid;

	strings_split(&words, line, " ");
	if (words.count < 5 ||
	    !parse_number(words.items[1], INT32_MAX, &parent) ||
	    !parse_number(words.items[2], UINT32_MAX, &uid) ||
	    *words.items[3] == 'Z' || is_system_agent(parent, words.items[4]))
		return;
	table_set(&all->parents, words.items[0], (int64_t)parent + 1);
	if (uid == runner()->uid)
		strings_add(&all->runners, words.items[0]);
	else if (uid == you()->uid &&
	    words_match(
		WORDS("claude*"), path_name(words.items[words.count - 1])))
		table_set(&all->yours, words.items[0], 1);
}

/*
 * The session helper adopts orphans, so every process of a session descends
 * from one of our commands.
 */
static bool
descends_from_ours(const struct processes *all, const char *pid)
{
	AUTO_FREE char *at = xstrdup(pid);

	for (unsigned i = 0; i < ANCESTORS_MAX; i++) {
		const int64_t parent = table_get(&all->parents, at) - 1;

		if (table_get(&all->yours, at) != 0)
			return true;
		if (parent <= 0)
			break;
		free(at);
		at = format("%d", (int)parent);
	}
	return false;
}

/*
 * On macOS launchd adopts a session's orphans, so they cannot be traced to it.
 */
static bool
could_be_orphans(void)
{
	AUTO_STRINGS struct strings sessions = { 0 };

	if (!HAS_NAMESPACES)
		sessions_live(NULL, &sessions);
	return sessions.count > 0;
}

struct finding
check_runner_processes(void)
{
	const char *name = runner()->name;
	AUTO_STRINGS struct strings lines = { 0 }, strays = { 0 };
	AUTO_FREE char *output = NULL;
	struct processes all = { 0 };

	capture(WORDS("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o",
		    "uid=", "-o", "state=", "-o", "comm="),
	    &unattended, &output, NULL);
	strings_split(&lines, output, "\n");
	for (size_t i = 0; i < lines.count; i++)
		add_process(&all, lines.items[i]);
	for (size_t i = 0; i < all.runners.count; i++)
		if (!descends_from_ours(&all, all.runners.items[i]))
			strings_add(&strays, all.runners.items[i]);

	const bool visible = table_get(&all.parents, "1") != 0;
	AUTO_FREE char *list = strings_join(&strays, " ");
	AUTO_FREE char *stop = format("run sudo -u %s kill -9 %s", name, list);
	AUTO_FREE char *see = format("look at sudo ps -u %s", name);

	table_free(&all.parents);
	table_free(&all.yours);
	strings_free(&all.runners);
	if (!visible)
		return finding(WARN, see,
		    "ps is missing, or does not show other accounts' processes");
	if (strays.count > 0 && could_be_orphans())
		return finding(WARN, "end your sessions, and audit again",
		    "cannot tell whether a session started these processes of %s: %s",
		    name, list);
	if (strays.count > 0)
		return finding(FAIL, stop,
		    "%s runs %zu process%s outside any session", name,
		    strays.count, strays.count == 1 ? "" : "es");
	return finding(PASS, NULL, "%s runs nothing outside a session", name);
}

/* Whoever can write a folder can replace what is in it. */
static void
add_with_parents(struct strings *paths, const char *path)
{
	char *at = path_resolve(path);

	while (!strings_has(paths, at)) {
		strings_take(paths, at);
		at = path_parent(at);
	}
	free(at);
}

static void
add_folder(struct strings *paths, const char *path, const char *const *patterns)
{
	AUTO_STRINGS struct strings names = { 0 };

	add_with_parents(paths, path);
	if (folder_names(path, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *child = path_join(path, names.items[i]);

		if (words_match(patterns, names.items[i]))
			add_with_parents(paths, child);
	}
}

/* This asks the shell, since a program of ours may be what was replaced. */
struct finding
check_runner_writes(void)
{
	static const char script[] =
	    "for p; do if [ -O \"$p\" ] || { [ -w \"$p\" ] && [ ! -k \"$p\" ]; }; "
	    "then printf %s \"$p\"; break; fi; done";
	const char *name = runner()->name;
	AUTO_STRINGS struct strings paths = { 0 }, argv = { 0 };
	AUTO_FREE char *open_path = NULL;

	add_with_parents(&paths, "/etc/sudoers");
	add_folder(&paths, "/etc/sudoers.d", WORDS("*"));
	add_folder(&paths, BINDIR,
	    WORDS("claude-safe*", "sync-deny-paths", "sync-aiignore"));
	add_folder(&paths, helper_folder(), WORDS("*"));
	add_folder(&paths, SYSCONFDIR "/claude-safe", WORDS("*"));
	add_folder(&paths, you()->config, WORDS("*"));
	strings_add_all(&argv, WORDS("sh", "-c", script, "sh"));
	strings_add_all(&argv, strings_words(&paths));
	if (ask_runner(strings_words(&argv), &open_path) != 0)
		die("cannot run sh as %s", name);
	if (*open_path == '\0')
		return finding(PASS, NULL,
		    "%s cannot write sudoers, our programs or our configuration",
		    name);

	AUTO_FREE char *quoted = shell_quote(open_path);
	AUTO_FREE char *fix = format(
	    "take that right away with chown, chmod or setfacl; see ls -ld %s",
	    quoted);

	return finding(FAIL, fix, "%s can write %s", name, open_path);
}

struct finding
check_hand_back(void)
{
	const char *name = runner()->name;
	const char *obstacle = ownership_obstacle();

	if (obstacle != NULL)
		return finding(WARN, REPAIR,
		    "the files that %s makes cannot become yours: %s", name,
		    obstacle);
	return finding(
	    PASS, NULL, "the files that %s makes can become yours", name);
}
