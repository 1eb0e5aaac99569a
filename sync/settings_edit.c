#include <string.h>

#include "base/json.h"
#include "sync/settings_edit.h"
#include "sync/settings_text.h"

/* Each comes before the key that holds it. */
enum key {
	DENY,
	DENY_READ,
	ALLOW_READ,
	FILESYSTEM,
	SANDBOX,
	PERMISSIONS
};

static const struct {
	const char *parents[3], *name;
} keys[] = { [DENY] = { { "permissions" }, "deny" },
	[DENY_READ] = { { "sandbox", "filesystem" }, "denyRead" },
	[ALLOW_READ] = { { "sandbox", "filesystem" }, "allowRead" },
	[FILESYSTEM] = { { "sandbox" }, "filesystem" },
	[SANDBOX] = { { NULL }, "sandbox" },
	[PERMISSIONS] = { { NULL }, "permissions" } };

static json_t *
make(json_t *parent, enum key key, json_t *record)
{
	const char *name = keys[key].name;

	if (json_object_get(parent, name) == NULL)
		json_put(json_object_at(record, "made"), name, json_true());
	return key <= ALLOW_READ ? json_array_at(parent, name)
				 : json_object_at(parent, name);
}

static const char *
text_at(const json_t *list, size_t index)
{
	const char *text = json_string_value(json_array_get(list, index));

	return text != NULL ? text : "";
}

static json_t *
set_of(const json_t *list)
{
	json_t *set = json_object();

	for (size_t i = 0; i < json_array_size(list); i++)
		json_put(set, text_at(list, i), json_true());
	return set;
}

static void
add_entries(
    json_t *parent, enum key key, json_t *record, const struct strings *wanted)
{
	json_t *list = make(parent, key, record);
	json_auto_t *theirs = set_of(list);
	json_t *ours = json_array();

	for (size_t i = 0; i < wanted->count; i++)
		if (json_object_get(theirs, wanted->items[i]) == NULL)
			json_push(ours, json_string(wanted->items[i]));
	json_put(record, keys[key].name, json_copy(ours));
	for (size_t i = 0; i < json_array_size(list); i++)
		json_push(ours, json_incref(json_array_get(list, i)));
	json_put(parent, keys[key].name, ours);
}

static bool
you_deny(json_t *settings, enum key key, const char *name)
{
	const json_t *list = json_object_get(
	    settings_get(settings, keys[key].parents), keys[key].name);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *text = text_at(list, i);
		const char *rule = after(text, "Read(");
		AUTO_FREE char *pattern = rule != NULL && ends_with(rule, ")")
		    ? xstrndup(rule, strlen(rule) - 1)
		    : xstrdup(key == DENY ? "!" : text);

		if (*pattern != '!' && may_deny_name(pattern, name))
			return true;
	}
	return false;
}

void
edit_add_rules(json_t *settings, json_t *record, const struct spelling *rules)
{
	AUTO_STRINGS struct strings allowed = { 0 };

	for (size_t i = 0; i < rules->allow_read.count; i++)
		if (!you_deny(settings, DENY, rules->allow_read.items[i]) &&
		    !you_deny(settings, DENY_READ, rules->allow_read.items[i]))
			strings_add(&allowed, rules->allow_read.items[i]);
	add_entries(
	    make(settings, PERMISSIONS, record), DENY, record, &rules->deny);

	json_t *filesystem =
	    make(make(settings, SANDBOX, record), FILESYSTEM, record);

	add_entries(filesystem, DENY_READ, record, &rules->deny_read);
	if (allowed.count > 0)
		add_entries(filesystem, ALLOW_READ, record, &allowed);
	else
		json_object_del(record, keys[ALLOW_READ].name);
}

static void
enable_sandbox(json_t *settings, json_t *record)
{
	json_t *sandbox = make(settings, SANDBOX, record);
	const json_t *enabled = json_object_get(sandbox, "enabled");

	if (json_is_true(enabled))
		return;
	json_put(record, "enabled", enabled ? json_false() : json_null());
	json_put(sandbox, "enabled", json_true());
}

static void
restore_sandbox(json_t *settings, const json_t *record)
{
	json_t *sandbox = json_object_get(settings, "sandbox");
	const json_t *before = json_object_get(record, "enabled");

	if (!json_is_true(json_object_get(sandbox, "enabled")))
		return;
	if (json_is_false(before))
		json_put(sandbox, "enabled", json_false());
	else if (json_is_null(before))
		json_object_del(sandbox, "enabled");
}

void
edit_sandbox(json_t *settings, json_t *record, bool asking)
{
	if (asking || json_is_true(json_object_get(record, "asked"))) {
		json_put(record, "asked", json_true());
		enable_sandbox(settings, record);
	} else {
		restore_sandbox(settings, record);
		json_object_del(record, "enabled");
	}
}

/* Each of our entries is removed once, since a second copy is the user's. */
static void
remove_entries(json_t *settings, enum key key, const json_t *record)
{
	json_t *parent = settings_get(settings, keys[key].parents);
	const json_t *list = json_object_get(parent, keys[key].name);

	if (!json_is_array(list))
		return;

	json_auto_t *ours = set_of(json_object_get(record, keys[key].name));
	json_t *theirs = json_array();

	for (size_t i = 0; i < json_array_size(list); i++)
		if (json_object_del(ours, text_at(list, i)) == -1)
			json_push(theirs, json_incref(json_array_get(list, i)));
	json_put(parent, keys[key].name, theirs);
}

void
edit_remove_rules(json_t *settings, const json_t *record)
{
	for (enum key key = DENY; key <= ALLOW_READ; key++)
		remove_entries(settings, key, record);
}

void
edit_undo(json_t *settings, const json_t *record)
{
	const json_t *made = json_object_get(record, "made");

	edit_remove_rules(settings, record);
	restore_sandbox(settings, record);
	for (size_t i = 0; i < COUNT(keys); i++) {
		json_t *parent = settings_get(settings, keys[i].parents);
		const json_t *value = json_object_get(parent, keys[i].name);

		if (json_object_get(made, keys[i].name) != NULL &&
		    json_array_size(value) + json_object_size(value) == 0)
			json_object_del(parent, keys[i].name);
	}
}

bool
record_imposes_sandbox(const json_t *record)
{
	return json_object_get(record, "enabled") != NULL &&
	    !json_is_true(json_object_get(record, "asked"));
}

void
record_join(json_t *record, const json_t *other)
{
	json_t *before = json_object_get(other, "enabled");

	if (before != NULL && json_object_get(record, "enabled") == NULL)
		json_put(record, "enabled", json_incref(before));
	for (size_t key = DENY; key <= ALLOW_READ; key++) {
		const json_t *more = json_object_get(other, keys[key].name);
		json_t *list = json_array_at(record, keys[key].name);
		json_auto_t *present = set_of(list);

		for (size_t i = 0; i < json_array_size(more); i++)
			if (json_object_get(present, text_at(more, i)) == NULL)
				json_push(list, json_string(text_at(more, i)));
	}
}
