/* Yama's ptrace_scope, now and after every boot. */
#include "checks/linux/sysctl.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"

#define CONF "/etc/sysctl.d/99-claude-safe.conf"

static char *
restrict_due(void)
{
	if (sysctl_value(PTRACE_SCOPE) != 0)
		return NULL;
	return xstrdup("set kernel.yama.ptrace_scope to 1, in " CONF);
}

static bool
restrict_ptrace(void)
{
	return put_file(CONF,
		   "# Written by claude-safe-install.\n"
		   "kernel.yama.ptrace_scope = 1\n",
		   "644", NULL) &&
	    as_root(WORDS("sh", "-c", "echo 1 >" PTRACE_SCOPE));
}

/* The file serves every user, so only the last uninstall removes it. */
static char *
remove_due(void)
{
	if (!file_left(CONF) || journal_has_neighbours())
		return NULL;
	return xstrdup("remove " CONF ", with effect from the next boot");
}

static bool
remove_conf(void)
{
	return remove_file(CONF);
}

const struct step step_ptrace = { "ptrace-scope", .optional = true,
	.apply = { restrict_due, restrict_ptrace },
	.undo = { remove_due, remove_conf } };
