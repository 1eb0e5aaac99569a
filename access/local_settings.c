#include "access/local_settings.h"
#include "base/say.h"
#include "base/state.h"
#include "base/text.h"

static const char *const tame[] = { "$schema", "model", "effortLevel",
	"outputStyle", "language", "alwaysThinkingEnabled",
	"spinnerTipsEnabled", "prefersReducedMotion", "enabledMcpjsonServers",
	"disabledMcpjsonServers", "enableAllProjectMcpServers", NULL };
static const char *const answers[] = { "allow", "ask", "deny", NULL };

bool
is_local_settings(const struct node *node)
{
	return node_is(node, "settings.local.json") &&
	    node_is(node->parent, ".claude");
}

static json_t *
parse(const char *text)
{
	json_auto_t *value = text != NULL ? json_loads(text, 0, NULL) : NULL;

	return json_is_object(value) ? json_incref(value) : NULL;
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

static void
split(json_t *settings, bool harmless)
{
	json_t *permissions = json_object_get(settings, "permissions");

	keep(settings, tame, harmless);
	keep(permissions, answers, harmless);
	if (json_object_size(permissions) == 0)
		json_object_del(settings, "permissions");
}

json_t *
local_settings_powers(const char *text)
{
	json_t *settings = parse(text);

	split(settings, false);
	return settings;
}

char *
local_settings_with(const char *text, json_t *powers)
{
	json_auto_t *settings = parse(text);

	if (settings == NULL)
		settings = json_object();
	split(settings, true);
	if (json_object_update_recursive(settings, powers) == -1)
		die_of_memory();

	AUTO_FREE char *dumped = json_text(settings, JSON_INDENT(2));

	return format("%s\n", dumped);
}
