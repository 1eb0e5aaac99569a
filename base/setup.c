#include "base/setup.h"
#include "base/json.h"
#include "base/text.h"
#include "base/user.h"

const char *
setup_unfinished(void)
{
	AUTO_FREE char *path = setup_record_path();
	json_auto_t *record = state_load_path(path);
	const char *job =
	    json_string_value(json_object_get(record, "unfinished"));

	if (job == NULL)
		return NULL;
	return equal(job, "uninstall") ? "uninstall" : "install";
}

bool
setup_outdated(void)
{
	AUTO_FREE char *path = setup_record_path();
	json_auto_t *record = state_load_path(path);

	return find_runner() != NULL &&
	    json_integer_value(json_object_get(record, "generation")) <
	    SETUP_GENERATION;
}
