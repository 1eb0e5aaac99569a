/* Only certificates are copied, since such a file may hold a private key. */
#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/plan/clients/authorities.h"
#include "runner/plan/clients/java.h"
#include "runner/plan/expose.h"
#include "runner/plan/network/files.h"
#include "runner/plan/variables.h"

#define BEGIN "-----BEGIN CERTIFICATE-----"
#define END "-----END CERTIFICATE-----"
#define BUNDLE_MAX ((size_t)2 << 20)
#define LINE_LENGTH 64
/* Node adds this file to its own authorities. The others replace them. */
#define ADDITIONS "NODE_EXTRA_CA_CERTS"

static const char *const system_bundles[] = {
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
	"/etc/ssl/cert.pem", NULL
};

/* Adds each certificate as one word of base64. False if there are none. */
static bool
add_certificates(struct strings *certificates, const char *text)
{
	bool found = false;

	while (text != NULL && (text = strstr(text, BEGIN)) != NULL) {
		AUTO_STRINGS struct strings lines = { 0 };

		text += strlen(BEGIN);

		AUTO_FREE char *body =
		    xstrndup(text, strspn(text, BASE64 "= \t\r\n"));

		strings_split(&lines, body, " \t\r\n");

		AUTO_FREE char *word = strings_join(&lines, "");

		if (*word != '\0' && after(text + strlen(body), END) != NULL) {
			strings_add_once(certificates, word);
			found = true;
		}
	}
	return found;
}

static void
give_bundle(
    struct plan *plan, const char *variable, const struct strings *certificates)
{
	AUTO_STRINGS struct strings lines = { 0 };

	for (size_t i = 0; i < certificates->count; i++) {
		const char *word = certificates->items[i];

		strings_add(&lines, BEGIN "\n");
		for (size_t at = 0, end = strlen(word); at < end;
		     at += LINE_LENGTH)
			strings_addf(&lines, "%.*s\n", LINE_LENGTH, word + at);
		strings_add(&lines, END "\n");
	}

	AUTO_FREE char *text = strings_join(&lines, "");
	AUTO_FREE char *name = format("%s.crt", variable);

	give_file(plan, variable, name, text);
}

/* Returns whether the file lies in a project, where a session may change it. */
static bool
read_certificates(
    const struct plan *plan, const char *given, struct strings *certificates)
{
	AUTO_FREE char *expanded = expand_home(given);
	AUTO_FREE char *path =
	    path_from(plan->request.settings[SET_FOLDER], expanded);
	AUTO_TRAIL struct trail trail = { 0 };
	const bool there = trail_follow(&trail, plan, path);
	AUTO_FREE char *text = there && !trail.strayed
	    ? read_beneath(AT_FDCWD, trail.real, BUNDLE_MAX, NULL)
	    : NULL;

	if (trail.strayed)
		warning(PLANTED_LINK, given, trail.real);
	else if (text == NULL)
		warning_errno("cannot read the authorities in %s", given);
	else if (!add_certificates(certificates, text))
		warning("%s holds no certificate in PEM form", given);
	return there && project_holding(plan, trail.real) != NULL;
}

/*
 * What a session could have written serves the variable that names it, if any,
 * and no other client.
 */
static void
take_file(struct plan *plan, const char *path, const char *variable,
    struct strings *yours)
{
	AUTO_STRINGS struct strings found = { 0 };

	if (!read_certificates(plan, path, &found))
		for (size_t i = 0; i < found.count; i++)
			strings_add_once(yours, found.items[i]);
	else if (variable != NULL && found.count > 0)
		give_bundle(plan, variable, &found);
}

/* A folder that the session does not see already may hold keys too. */
static void
take_folders(struct plan *plan, struct strings *yours)
{
	AUTO_STRINGS struct strings folders = { 0 }, files = { 0 },
				    seen = { 0 };

	strings_split(&folders, env("SSL_CERT_DIR"), ":");
	for (size_t i = 0; i < folders.count; i++)
		if (plan_shows(plan, folders.items[i]))
			strings_add(&seen, folders.items[i]);
		else
			files_in(folders.items[i], &files);
	for (size_t i = 0; i < files.count; i++) {
		AUTO_FREE char *text = read_if_there(plan, files.items[i]);

		add_certificates(yours, text);
	}

	AUTO_FREE char *list = strings_join(&seen, ":");

	request_setenv(&plan->request, "SSL_CERT_DIR", *list ? list : NULL);
}

static void
give_all(struct plan *plan, const struct strings *yours)
{
	struct request *request = &plan->request;
	AUTO_STRINGS struct strings all = { 0 };
	const char *bundle = NULL;

	for (const char *const *path = system_bundles;
	     *path != NULL && all.count == 0; path++) {
		AUTO_FREE char *text = read_file(*path, BUNDLE_MAX, NULL);

		add_certificates(&all, text);
	}

	const size_t usual = all.count;

	for (size_t i = 0; i < yours->count; i++)
		strings_add_once(&all, yours->items[i]);
	if (all.count > usual)
		java_trust(plan, &all);
	for (const char *const *name = authority_variables; *name != NULL;
	     name++) {
		if (request_getenv(request, *name) != NULL)
			continue;
		if (equal(*name, ADDITIONS))
			give_bundle(plan, *name, yours);
		else if (bundle != NULL)
			request_setenv(
			    request, *name, request_getenv(request, bundle));
		else {
			give_bundle(plan, *name, &all);
			bundle = *name;
		}
	}
}

void
plan_authorities(struct plan *plan, const struct strings *files)
{
	AUTO_STRINGS struct strings yours = { 0 };

	for (const char *const *name = authority_variables; *name != NULL;
	     name++) {
		request_setenv(&plan->request, *name, NULL);
		if (env(*name) != NULL)
			take_file(plan, env(*name), *name, &yours);
	}
	if (env("npm_config_cafile") != NULL)
		take_file(plan, env("npm_config_cafile"), NULL, &yours);
	for (size_t i = 0; i < files->count; i++)
		if (!words_have(WORDS("", "null"), files->items[i]))
			take_file(plan, files->items[i], NULL, &yours);
	take_folders(plan, &yours);
	if (yours.count > 0)
		give_all(plan, &yours);
}
