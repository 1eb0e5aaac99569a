#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/lines.h"
#include "policy/profiles.h"

#define SYSTEM_FOLDERS \
	SYSCONFDIR "/claude-safe/profiles", PKGDATADIR "/profiles"

char *
profiles_folder(void)
{
	return path_join(you()->config, "profiles");
}

static bool
is_name(const char *name)
{
	return !words_match(WORDS(".*", "*/*", "*~", "#*"), name);
}

static char *
find(const char *name)
{
	AUTO_FREE char *yours = profiles_folder();
	const char *const folders[] = { yours, SYSTEM_FOLDERS };

	for (size_t i = 0; i < COUNT(folders) && is_name(name); i++) {
		AUTO_FREE char *path = path_join(folders[i], name);

		if (access(path, F_OK) == 0)
			return xstrdup(path);
	}
	return NULL;
}

static void
move_from(struct strings *from, size_t first, struct strings *to)
{
	for (size_t i = first; i < from->count; i++) {
		strings_take(to, from->items[i]);
		from->items[i] = NULL;
	}
	from->count = first;
}

static char *
apply(struct options *options, const char *name)
{
	const size_t writable = options->allow.count;
	const size_t readable = options->ro_allow.count;
	AUTO_FREE char *path = find(name);

	if (path == NULL)
		return format(
		    "there is no profile %s; see claude-safe --list-profiles",
		    name);

	char *error = options_from_file(options, path);

	move_from(&options->allow, writable, &options->allow_patterns);
	move_from(&options->ro_allow, readable, &options->ro_allow_patterns);
	return error;
}

/* A profile may name others, which makes the list grow. */
char *
profiles_apply(struct options *options)
{
	AUTO_STRINGS struct strings done = { 0 };
	char *error = NULL;

	for (size_t i = 0; i < options->profiles.count && error == NULL; i++) {
		const char *name = options->profiles.items[i];

		if (strings_has(&done, name))
			continue;
		strings_add(&done, name);
		error = apply(options, name);
	}
	return error;
}

char *
options_load(struct options *options)
{
	AUTO_FREE char *path = options_path();
	char *error = options_from_file(options, path);

	return error != NULL ? error : profiles_apply(options);
}

static void
print_one(const char *name)
{
	AUTO_FREE char *path = find(name);
	AUTO_FREE char *text =
	    path != NULL ? read_file(path, LINES_MAX_FILE, NULL) : NULL;
	AUTO_STRINGS struct strings lines = { 0 };

	if (text == NULL) {
		warning_errno("the profile %s", name);
		return;
	}
	print("%s (%s)", name, path);
	strings_split(&lines, text, "\r\n");
	for (size_t i = 0; i < lines.count; i++)
		print("    %s", trim(lines.items[i]));
}

void
profiles_print(void)
{
	AUTO_FREE char *yours = profiles_folder();
	const char *const folders[] = { yours, SYSTEM_FOLDERS };
	AUTO_STRINGS struct strings names = { 0 };

	for (size_t i = 0; i < COUNT(folders); i++)
		if (folder_names(folders[i], &names) == -1 && errno != ENOENT)
			warning_errno("%s", folders[i]);
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++)
		if (is_name(names.items[i]) &&
		    (i == 0 || !equal(names.items[i], names.items[i - 1])))
			print_one(names.items[i]);
}
