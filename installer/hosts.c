/* A first options file, with the hosts that daily work needs. */
#include "base/file.h"
#include "installer/registries.h"
#include "installer/seed.h"
#include "installer/steps.h"
#include "policy/options.h"

#define ID "hosts"

/* The file gets exactly the hosts that the plan has shown you. */
static struct strings hosts;

/* A file that exists is yours, and says what you want. */
static char *
offer_due(void)
{
	AUTO_FREE char *path = options_path();

	if (exists(path))
		return NULL;
	strings_add_all(&hosts,
	    WORDS("github.com", "api.github.com", "codeload.github.com",
		"*.githubusercontent.com"));
	find_registries(&hosts);

	AUTO_FREE char *list = strings_join(&hosts, ", ");

	return format("let sessions reach, and so send to, %s", list);
}

static bool
offer(void)
{
	AUTO_FREE char *path = options_path();
	AUTO_FREE char *list = strings_join(&hosts, "\nnetwork-allow ");
	AUTO_FREE char *text =
	    format("# Options for claude-safe(1), one to a line.\n"
		   "network-allow %s\n",
		list);

	return seed_file(ID, path, text);
}

static char *
withdraw_due(void)
{
	AUTO_FREE char *path = options_path();

	return unseed_due(ID, path);
}

static bool
withdraw(void)
{
	AUTO_FREE char *path = options_path();

	return unseed_file(ID, path);
}

const struct step step_hosts = { ID, .optional = true,
	.apply = { offer_due, offer }, .undo = { withdraw_due, withdraw } };
