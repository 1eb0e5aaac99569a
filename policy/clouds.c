#include <strings.h>

#include "base/text.h"
#include "policy/clouds.h"

/* These are the values that Claude takes for true. */
static bool
is_on(const char *variable)
{
	const char *value = env(variable);

	return value != NULL &&
	    (equal(value, "1") || strcasecmp(value, "true") == 0 ||
		strcasecmp(value, "yes") == 0 || strcasecmp(value, "on") == 0);
}

bool
uses_cloud(enum cloud cloud)
{
	if (cloud == BEDROCK)
		return is_on("CLAUDE_CODE_USE_BEDROCK") ||
		    is_on("CLAUDE_CODE_USE_MANTLE");
	return is_on(cloud == VERTEX ? "CLAUDE_CODE_USE_VERTEX"
				     : "CLAUDE_CODE_USE_FOUNDRY");
}
