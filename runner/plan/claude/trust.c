#include "runner/plan/claude/trust.h"
#include "base/escape.h"
#include "base/state.h"
#include "policy/project_state.h"

void
trust_project(const char *project)
{
	AUTO_CLOSE int lock = state_lock(TRUST_STATE);
	json_auto_t *state = state_load(TRUST_STATE);
	AUTO_FREE char *key = encode_bytes(project);

	json_put(json_object_at(state, TRUST_MEMBER), key, json_true());
	state_save(TRUST_STATE, state);
}

bool
project_is_trusted(const char *project)
{
	json_auto_t *state = state_load(TRUST_STATE);
	AUTO_FREE char *key = encode_bytes(project);

	return json_is_true(
	    json_object_get(json_object_get(state, TRUST_MEMBER), key));
}
