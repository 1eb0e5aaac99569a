#include "runner/plan/claude/trust.h"
#include "base/escape.h"
#include "base/state.h"

#define STATE "trusted.json"

void
trust_project(const char *project)
{
	AUTO_CLOSE int lock = state_lock(STATE);
	json_auto_t *state = state_load(STATE);
	AUTO_FREE char *key = encode_bytes(project);

	json_put(json_object_at(state, "projects"), key, json_true());
	state_save(STATE, state);
}

bool
project_is_trusted(const char *project)
{
	json_auto_t *state = state_load(STATE);
	AUTO_FREE char *key = encode_bytes(project);

	return json_is_true(
	    json_object_get(json_object_get(state, "projects"), key));
}
