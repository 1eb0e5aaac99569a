/* ssh in a session: the keys that you set aside, and its way to the proxy. */
#include <string.h>

#include "base/escape.h"
#include "base/path.h"
#include "channel/image.h"
#include "channel/sudo.h"
#include "runner/plan/claude/files.h"
#include "runner/plan/network/files.h"
#include "runner/plan/network/ssh.h"

#define SYSTEM_FOLDER "/etc/ssh"

/* ~/.ssh is read-only, and there is seldom anybody to ask about a host. */
static const char usual[] =
    "UserKnownHostsFile \"${HOME}/.known_hosts\" ~/.ssh/known_hosts\n"
    "GlobalKnownHostsFile /.etc/ssh/ssh_known_hosts\n"
    "StrictHostKeyChecking accept-new\n"
    "UpdateHostKeys no\n";

static void
give_keys(struct plan *plan)
{
	AUTO_FREE char *folder = claude_path("ssh");
	AUTO_STRINGS struct strings files = { 0 };

	files_in(folder, &files);
	for (size_t i = 0; i < files.count; i++) {
		AUTO_FREE char *text = read_if_there(plan, files.items[i]);
		AUTO_FREE char *name =
		    path_join(".ssh", path_name(files.items[i]));

		if (text != NULL && plan->walls.confinement)
			give_home_file(plan, name, text);
		else if (text != NULL)
			steps_add(
			    &plan->request.store, STORE_SECRET, name, text);
	}
}

/* ssh runs this through a shell, after it has expanded each %. */
static char *
connector(void)
{
	AUTO_FREE char *path = helper_path("connect");
	AUTO_FREE char *quoted = shell_quote(path);
	char *word = xcalloc(strlen(quoted) + 1, 2);

	for (size_t from = 0, to = 0; quoted[from] != '\0'; from++) {
		if (quoted[from] == '%')
			word[to++] = '%';
		word[to++] = quoted[from];
	}
	return word;
}

static char *
way_out(const struct plan *plan)
{
	AUTO_FREE char *program = plan->options.env != NULL
	    ? words_join(HOST_COMMAND("connect"), " ")
	    : connector();

	return plan->network.walled
	    ? format("Host * !localhost !127.0.0.1 !::1\n"
		     "\tProxyCommand %s %%h %%p\n",
		  program)
	    : xstrdup("");
}

/*
 * The host's ssh_config cannot be used: in the view it belongs to "nobody", and
 * ssh refuses to include such a file.
 */
static void
replace_system_settings(struct plan *plan)
{
	struct steps *view = &plan->request.view;
	AUTO_FREE char *way = way_out(plan);
	AUTO_FREE char *text = format("%s%s", usual, way);

	if (!plan_make_empty(plan, SYSTEM_FOLDER))
		steps_add(view, VIEW_EMPTY, SYSTEM_FOLDER, NULL);
	steps_add(view, VIEW_DATA, SYSTEM_FOLDER "/ssh_config", text);
}

/* Without mounts, ssh's own places are out of reach, so git is told of ours. */
static void
give_command(struct plan *plan)
{
	AUTO_FREE char *folder = claude_path("ssh");
	AUTO_STRINGS struct strings files = { 0 }, lines = { 0 };

	files_in(folder, &files);
	for (size_t i = 0; i < files.count; i++) {
		const char *name = path_name(files.items[i]);
		AUTO_FREE char *text = read_if_there(plan, files.items[i]);
		AUTO_FREE char *copy = format("ssh-%zu", i);
		AUTO_FREE char *path =
		    text != NULL ? plan_scratch_file(plan, copy, text) : NULL;

		if (path != NULL && equal(name, "config"))
			strings_addf(&lines, "Include %s\n", path);
		else if (path != NULL && equal(name, "known_hosts"))
			strings_addf(&lines, "GlobalKnownHostsFile %s\n", path);
		else if (path != NULL && strstr(text, "PRIVATE KEY") != NULL)
			strings_addf(&lines, "IdentityFile %s\n", path);
	}
	strings_add(&lines, usual);
	strings_take(&lines, way_out(plan));

	AUTO_FREE char *text = strings_join(&lines, "");
	AUTO_FREE char *path = plan_scratch_file(plan, "ssh_config", text);
	AUTO_FREE char *command = format("ssh -F %s", path);

	request_setenv(&plan->request, "GIT_SSH_COMMAND", command);
}

void
plan_ssh(struct plan *plan)
{
	if (plan->request.settings[SET_SCRATCH] != NULL) {
		give_command(plan);
		return;
	}
	give_keys(plan);
	if (plan->walls.confinement)
		replace_system_settings(plan);
}
