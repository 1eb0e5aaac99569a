/* The part of the plan that gives the login to Claude, and to nothing else. */
#include <stdlib.h>

#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "channel/login.h"
#include "channel/sudo.h"
#include "policy/clouds.h"
#include "policy/deny_glob.h"
#include "runner/plan/claude/login.h"
#include "runner/plan/expose.h"
#include "sync/settings.h"

/* The login is the one thing that every project shares. */
#define FOLDER "login"
#define FOLDER_VARIABLE "CLAUDE_SECURESTORAGE_CONFIG_DIR"
#define ADDRESS_VARIABLE "ANTHROPIC_BASE_URL"
#define TOKEN_VARIABLE "CLAUDE_CODE_OAUTH_TOKEN"
#define REFRESH_VARIABLE "CLAUDE_CODE_OAUTH_REFRESH_TOKEN"
#define NO_AGENT_VIEW "CLAUDE_CODE_DISABLE_AGENT_VIEW"

/* Claude's own sandbox runs no command if the login lies beyond /proc. */
static bool
can_be_private(const struct plan *plan)
{
	return plan_mounts(plan) && !plan->options.inner_sandbox;
}

/*
 * Takes the token out of the session's environment, and returns it. Returns
 * NULL if there is none, or if --pass-env names it.
 */
static char *
take_token(struct plan *plan)
{
	const char *value = request_getenv(&plan->request, TOKEN_VARIABLE);

	if (value == NULL || *value == '\0' ||
	    strings_has(&plan->options.pass_env, TOKEN_VARIABLE))
		return NULL;

	char *token = xstrdup(value);

	request_setenv(&plan->request, TOKEN_VARIABLE, NULL);
	return token;
}

static void
give_token(struct plan *plan)
{
	AUTO_FREE char *token = take_token(plan);
	AUTO_FREE char *fd = format("%d", TOKEN_FD);

	if (token == NULL)
		return;
	request_set(&plan->request, SET_TOKEN, token);
	request_setenv(&plan->request, TOKEN_VARIABLE "_FILE_DESCRIPTOR", fd);
}

/* Only `claude auth login' reads it, and Claude's commands would inherit it. */
static void
drop_refresh_token(struct plan *plan)
{
	const struct options *options = &plan->options;
	const struct strings *words = &options->arguments;
	const bool logs_in = !options->bash && words->count >= 2 &&
	    equal(words->items[0], "auth") && equal(words->items[1], "login");

	if (!logs_in && !strings_has(&options->pass_env, REFRESH_VARIABLE))
		request_setenv(&plan->request, REFRESH_VARIABLE, NULL);
}

static void
give_folder(struct request *request, const char *folder)
{
	AUTO_FREE char *library = helper_path("private.so");
	AUTO_FREE char *preload = words_join(
	    WORDS(LOGIN_LIBRARY, request_getenv(request, "LD_PRELOAD")), ":");

	steps_add(&request->view, VIEW_WRITE, LOGIN_MOUNT, folder);
	steps_add(&request->view, VIEW_READ, LOGIN_LIBRARY, library);
	request_set(request, SET_LOGIN, "yes");
	request_setenv(request, FOLDER_VARIABLE, LOGIN_PATH);
	request_setenv(request, "LD_PRELOAD", preload);
}

/*
 * The agent view moves a conversation to a second Claude, which would have no
 * login. So it is turned off, unless a key or a cloud is used.
 */
static void
keep_in_foreground(struct request *request)
{
	for (size_t i = 0; i < request->environment.count; i++)
		if (words_match(
			WORDS("ANTHROPIC_API_KEY=?*", "ANTHROPIC_AUTH_TOKEN=?*",
			    NO_AGENT_VIEW "=*"),
			request->environment.items[i]))
			return;
	if (!uses_cloud(ANY_CLOUD))
		request_setenv(request, NO_AGENT_VIEW, "1");
}

void
plan_login(struct plan *plan)
{
	struct request *request = &plan->request;
	AUTO_FREE char *folder = path_join(plan->store, FOLDER);

	steps_add(&request->store, STORE_FOLDER, FOLDER, "");
	plan_home_step(
	    plan, STORE_LOGIN, ".claude.json", FOLDER "/console.json");
	request_setenv(request, FOLDER_VARIABLE, folder);
	drop_refresh_token(plan);
	if (plan->options.bash)
		free(take_token(plan));
	else if (can_be_private(plan)) {
		give_folder(request, folder);
		give_token(plan);
		keep_in_foreground(request);
	} else
		steps_add(&request->view, VIEW_WRITE, folder, NULL);
}

/* Claude's commands inherit the address, and the SDKs fail on an empty one. */
static const char *
or_default(const char *address)
{
	return address != NULL && *address != '\0' ? address : DEFAULT_API;
}

static void
pin(json_t *settings, const char *name, const char *value)
{
	json_put(
	    json_object_at(settings, "env"), name, json_sprintf("%s", value));
}

void
plan_login_settings(const struct plan *plan, json_t *settings)
{
	const bool private = plan->request.settings[SET_LOGIN] != NULL;
	AUTO_FREE char *folder = path_join(plan->store, FOLDER);
	AUTO_FREE char *quoted = glob_quote(private ? LOGIN_MOUNT : folder);

	json_push(
	    json_array_at(json_object_at(settings, "permissions"), "deny"),
	    json_sprintf("Read(/%s/**)", quoted));
	if (!private)
		return;

	const char *yours = after(
	    request_getenv(&plan->request, "LD_PRELOAD"), LOGIN_LIBRARY ":");

	/* A program built with ASan aborts if another library loads first. */
	pin(settings, "LD_PRELOAD", yours != NULL ? yours : "");
	/* These choose where Claude keeps its login, and where it sends it. */
	pin(settings, FOLDER_VARIABLE, LOGIN_PATH);
	pin(settings, ADDRESS_VARIABLE,
	    or_default(request_getenv(&plan->request, ADDRESS_VARIABLE)));
}

static const char *
address_in(const json_t *settings)
{
	return json_string_value(json_object_get(
	    json_object_get(settings, "env"), ADDRESS_VARIABLE));
}

/*
 * The pin overrules the file's address but not a token beside it, which would
 * then be sent, with the prompts, to a server that it is not meant for.
 */
static void
refuse_other_address(const char *file, const char *address)
{
	if (!equal(or_default(address), or_default(env(ADDRESS_VARIABLE))))
		die("%s sets " ADDRESS_VARIABLE
		    ", but a file in a project may not choose where your login is sent; if you trust that address, export " ADDRESS_VARIABLE
		    " with the same value",
		    file);
}

/* The first of these files to name an address is the one that Claude obeys. */
static void
check_project_address(const struct plan *plan)
{
	const char *const folders[] = { plan->request.settings[SET_FOLDER],
		plan->project };

	for (const char *const *name =
		 WORDS(".claude/settings.local.json", ".claude/settings.json");
	     *name != NULL; name++)
		for (size_t i = 0; i < COUNT(folders); i++) {
			AUTO_FREE char *file = path_join(folders[i], *name);
			AUTO_FREE char *error = NULL;
			json_auto_t *settings = settings_read(file, &error);

			if (address_in(settings) != NULL) {
				refuse_other_address(
				    file, address_in(settings));
				return;
			}
		}
}

void
plan_login_address(const struct plan *plan, json_t *settings,
    const json_t *given, const char *file)
{
	const char *address = address_in(given);

	if (plan->request.settings[SET_LOGIN] == NULL)
		return;
	if (address == NULL) {
		if (plan->project != NULL)
			check_project_address(plan);
	} else if (file != NULL && project_holding(plan, file) != NULL)
		refuse_other_address(file, address);
	else
		pin(settings, ADDRESS_VARIABLE, or_default(address));
}
