#include <fcntl.h>
#include <jansson.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/user.h"
#include "checks/programs.h"
#include "installer/registries.h"
#include "network/target.h"

#define CONFIG_MAX ((size_t)64 << 10)

/* pip's own index serves its files from a second host. */
static const char pip_question[] =
    "from pip._internal.commands import create_command\n"
    "from pip._internal.models.index import PyPI\n"
    "given = create_command('download').parse_args([])[0]\n"
    "urls = [given.index_url, *given.extra_index_urls]\n"
    "print(*urls)\n"
    "if any(PyPI.netloc in url for url in urls):\n"
    "    print('https://' + PyPI.file_storage_domain)\n";

/* The host of the first URL in the text, which may hold a password. */
static void
add_url(struct strings *rules, const char *text)
{
	const char *start = text != NULL ? strstr(text, "://") : NULL;
	struct target target;

	if (start == NULL)
		return;

	const bool tls = start > text && start[-1] == 's';
	AUTO_FREE char *authority =
	    xstrndup(start + 3, strcspn(start + 3, "/?#\"'"));
	const char *at = strrchr(authority, '@');

	if (!target_parse(
		at != NULL ? at + 1 : authority, tls ? 443 : 80, &target) ||
	    target_is_loopback(&target))
		return;

	AUTO_FREE char *rule = target_rule(&target);

	strings_add_once(rules, rule);
}

/* Runs a tool and splits its output. Adds nothing if it is missing or fails. */
static void
ask(struct strings *pieces, const char *separators, const char *const *command)
{
	static const struct run_options neutral = {
		.folder = "/", .no_input = true, .quiet = true
	};
	AUTO_STRINGS struct strings argv = { 0 };
	AUTO_FREE char *path = trusted_path();
	AUTO_FREE char *output = NULL;

	strings_add_all(&argv, WORDS("env", "-u", "PYTHONPATH"));
	strings_addf(&argv, "PATH=%s", path);
	strings_addf(&argv, "HOME=%s", you()->home);
	strings_add_all(&argv, command);
	if (capture(strings_words(&argv), &neutral, &output, NULL) == 0)
		strings_split(pieces, output, separators);
}

static void
ask_npm(struct strings *rules)
{
	AUTO_STRINGS struct strings lines = { 0 };

	/* Without these options npm leaves a log in your home. */
	ask(&lines, "\n",
	    WORDS("npm", "config", "list", "--json", "--cache=/dev/null",
		"--logs-max=0", "--no-update-notifier"));
	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.items[i], "\"registry\":") != NULL ||
		    strstr(lines.items[i], ":registry\":") != NULL)
			add_url(rules, lines.items[i]);
}

static void
ask_pip(struct strings *rules)
{
	AUTO_STRINGS struct strings urls = { 0 };

	ask(&urls, " \n", WORDS("python3", "-B", "-c", pip_question));
	for (size_t i = 0; i < urls.count; i++)
		add_url(rules, urls.items[i]);
}

/*
 * cargo keeps each index that it has used in a folder named HOST-HASH. The
 * config.json there names the host that serves the downloads.
 */
static void
add_cargo_index(struct strings *rules, int indexes, const char *name)
{
	AUTO_FREE char *file = path_join(name, "config.json");
	AUTO_FREE char *text = read_beneath(indexes, file, CONFIG_MAX, NULL);
	json_auto_t *config = text != NULL ? json_loads(text, 0, NULL) : NULL;
	const char *hash = strrchr(name, '-');

	if (config == NULL || hash == NULL)
		return;

	AUTO_FREE char *url = format("https://%.*s", (int)(hash - name), name);

	add_url(rules, url);
	add_url(rules, json_string_value(json_object_get(config, "dl")));
}

static void
ask_cargo(struct strings *rules)
{
	AUTO_STRINGS struct strings lines = { 0 }, names = { 0 };
	AUTO_FREE char *folder = env("CARGO_HOME") != NULL
	    ? path_join(env("CARGO_HOME"), "registry/index")
	    : path_join(you()->home, ".cargo/registry/index");
	AUTO_CLOSE int indexes =
	    open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	/* "cargo config get" is unstable, and omits the default registry. */
	ask(&lines, "\n",
	    WORDS("RUSTC_BOOTSTRAP=1", "RUSTUP_AUTO_INSTALL=0", "cargo",
		"-Zunstable-options", "config", "get"));
	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.items[i], ".index = ") != NULL ||
		    strstr(lines.items[i], ".registry = ") != NULL)
			add_url(rules, lines.items[i]);
	if (indexes == -1 || list_folder(indexes, &names) == -1)
		return;
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++)
		add_cargo_index(rules, indexes, names.items[i]);
}

void
find_registries(struct strings *rules)
{
	ask_npm(rules);
	ask_pip(rules);
	ask_cargo(rules);
}
