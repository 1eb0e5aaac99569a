#include <fcntl.h>
#include <string.h>

#include "access/undo/left_out.h"
#include "base/file.h"
#include "base/path.h"
#include "git/index.h"

/* A name that people also use for their own work needs a marker. */
static const struct {
	const char *name, *inside, *beside;
} folders[] = {
	{ "node_modules", NULL, NULL },
	{ "__pycache__", NULL, NULL },
	{ ".mypy_cache", NULL, NULL },
	{ ".pytest_cache", NULL, NULL },
	{ ".ruff_cache", NULL, NULL },
	{ ".tox", NULL, NULL },
	{ ".nox", NULL, NULL },
	{ ".venv", "pyvenv.cfg", NULL },
	{ "venv", "pyvenv.cfg", NULL },
	{ "env", "pyvenv.cfg", NULL },
	{ ".next", NULL, "package.json" },
	{ ".nuxt", NULL, "package.json" },
	{ ".svelte-kit", NULL, "package.json" },
	{ ".angular", NULL, "package.json" },
	{ ".turbo", NULL, "package.json" },
	{ ".parcel-cache", NULL, "package.json" },
	{ "target", NULL, "Cargo.toml" },
	{ "target", NULL, "pom.xml" },
	{ "target", NULL, "build.sbt" },
	{ "build", "CMakeCache.txt", NULL },
	{ "build", "meson-private", NULL },
	{ "build", NULL, "build.gradle" },
	{ "build", NULL, "build.gradle.kts" },
	{ ".gradle", "buildOutputCleanup", NULL },
	{ "obj", "project.assets.json", NULL },
	{ "_build", NULL, "mix.exs" },
	{ "_build", NULL, "dune-project" },
	{ "deps", NULL, "mix.lock" },
	{ "vendor", "autoload.php", "composer.lock" },
	{ "Pods", "Manifest.lock", NULL },
	{ ".build", NULL, "Package.swift" },
	{ ".dart_tool", NULL, NULL },
	{ ".zig-cache", NULL, NULL },
	{ ".stack-work", NULL, NULL },
	{ "dist-newstyle", NULL, NULL },
};

static bool
is_build_name(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT(folders); i++)
		if (*folders[i].name == *name &&
		    strncmp(folders[i].name, name, length) == 0 &&
		    folders[i].name[length] == '\0')
			return true;
	return false;
}

bool
has_build_name(const struct node *node)
{
	return is_build_name(node->name, strlen(node->name));
}

static bool
has(const struct node *folder, const char *name)
{
	struct stat st;

	return name == NULL ||
	    fstatat(folder->fd, name, &st, AT_SYMLINK_NOFOLLOW) == 0;
}

/* A checkout is work, wherever it lies. */
bool
has_build_marker(const struct node *node)
{
	for (size_t i = 0; i < COUNT(folders); i++)
		if (equal(folders[i].name, node->name) &&
		    has(node, folders[i].inside) &&
		    has(node->parent, folders[i].beside))
			return !has(node, ".git");
	return false;
}

struct search {
	const char *top;
	struct table *found;
};

static void
note_entry(const struct git_entry *entry, void *context)
{
	const struct search *search = context;

	for (const char *name = entry->name, *end;
	     (end = strchr(name, '/')) != NULL; name = end + 1) {
		if (!is_build_name(name, (size_t)(end - name)))
			continue;

		AUTO_FREE char *path = format("%s/%.*s", search->top,
		    (int)(end - entry->name), entry->name);

		table_set(search->found, path, 1);
	}
}

/* A split or sparse index gives only some entries, and those count. */
void
tracked_build_folders(const char *top, struct table *found)
{
	AUTO_GIT_FOLDERS struct git_folders git = { 0 };
	AUTO_GIT_INDEX struct git_index index = { 0 };

	if (git_folders_find(top, &git) && git_index_read(&index, &git))
		git_index_each(
		    &index, note_entry, &(struct search){ top, found });
}
