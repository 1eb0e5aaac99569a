#include <fcntl.h>
#include <string.h>

#include "access/guard/answers.h"
#include "base/file.h"
#include "base/path.h"
#include "base/state.h"

#define ANSWERS "answers.json"

static const char *const choices[] = { "$schema", "model", "effortLevel",
	"outputStyle", "language", "alwaysThinkingEnabled",
	"spinnerTipsEnabled", "prefersReducedMotion", "enabledMcpjsonServers",
	"disabledMcpjsonServers", "enableAllProjectMcpServers", NULL };
static const char *const permissions[] = { "allow", "ask", "deny", NULL };

bool
is_local_settings(const struct node *node)
{
	return node_is(node, "settings.local.json") &&
	    node_is(node->parent, ".claude");
}

/* Keeps the members with these names, or all the others. */
static void
keep(json_t *object, const char *const *names, bool named)
{
	const char *key;
	json_t *value;
	void *next;

	json_object_foreach_safe(object, next, key, value)
		if (words_have(names, key) != named &&
		    !equal(key, "permissions"))
			json_object_del(object, key);
}

/* Returns the settings' answers, or all the rest. NULL for invalid JSON. */
static json_t *
part_of(const struct content *content, bool answers)
{
	const char *text = content_text(content);
	json_auto_t *settings =
	    text != NULL ? json_loads(skip_bom(text), 0, NULL) : NULL;
	json_t *rules = json_object_get(settings, "permissions");

	if (!json_is_object(settings))
		return NULL;
	keep(settings, choices, answers);
	keep(rules, permissions, answers);
	if (json_object_size(rules) == 0)
		json_object_del(settings, "permissions");
	return json_incref(settings);
}

bool
only_answers_differ(
    const char *project, const char *path, const struct content *content)
{
	AUTO_CONTENT struct content current = accepted_current(project, path);
	json_auto_t *yours = current.kind != CONTENT_NONE
	    ? part_of(&current, false)
	    : json_object();
	json_auto_t *theirs = part_of(content, false);

	return json_equal(yours, theirs);
}

static bool
list_has(const json_t *list, const json_t *item)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (json_equal(json_array_get(list, i), item))
			return true;
	return false;
}

/*
 * Merges `from' into `into', joining lists. What `except' already has is left
 * out; it may be NULL.
 */
static void
merge(json_t *into, json_t *from, const json_t *except)
{
	const char *key;
	json_t *value, *item;
	size_t i;

	json_object_foreach(from, key, value) {
		const json_t *known = json_object_get(except, key);
		json_t *present = json_object_get(into, key);

		if (json_equal(known, value))
			continue;
		if (json_is_object(value) && !json_is_object(present))
			json_put(into, key, present = json_object());
		if (json_is_array(value) && !json_is_array(present))
			json_put(into, key, present = json_array());
		if (!json_is_object(value) && !json_is_array(value))
			json_put(into, key, json_incref(value));
		merge(present, value, known);
		json_array_foreach(value, i, item)
			if (!list_has(known, item) && !list_has(present, item))
				json_push(present, json_incref(item));
	}
}

int
answers_keep(
    const char *project, const char *path, const struct content *content)
{
	AUTO_CONTENT struct content current = accepted_current(project, path);
	json_auto_t *yours = part_of(&current, true);
	json_auto_t *theirs = part_of(content, true);
	AUTO_FREE char *folder = accepted_folder(project);
	AUTO_FREE char *file = path_join(folder, ANSWERS);
	json_auto_t *state = state_load_path(file);

	merge(json_object_at(state, "settings"), theirs, yours);

	AUTO_FREE char *text = state_text(state);
	AUTO_CLOSE int fd = make_folders(folder, 0700) == 0
	    ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
	    : -1;

	return fd == -1 ? -1
			: replace_file(fd, ANSWERS, text, strlen(text), 0600);
}

void
answers_give(const char *project, json_t *settings)
{
	AUTO_FREE char *folder = accepted_folder(project);
	AUTO_FREE char *file = path_join(folder, ANSWERS);
	json_auto_t *state = state_load_path(file);

	merge(settings, json_object_at(state, "settings"), NULL);
}
