#include <strings.h>

#include "base/text.h"
#include "policy/clouds.h"

static const struct {
	const char *variable;
	enum cloud cloud;
} choices[] = {
	{ "CLAUDE_CODE_USE_BEDROCK", BEDROCK },
	{ "CLAUDE_CODE_USE_MANTLE", BEDROCK },
	{ "CLAUDE_CODE_USE_ANTHROPIC_AWS", ANTHROPIC_ON_AWS },
	{ "CLAUDE_CODE_USE_VERTEX", VERTEX },
	{ "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", ANTHROPIC_ON_GOOGLE },
	{ "CLAUDE_CODE_USE_FOUNDRY", FOUNDRY },
};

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
	for (size_t i = 0; i < COUNT(choices); i++)
		if ((choices[i].cloud & cloud) != 0 &&
		    is_on(choices[i].variable))
			return true;
	return false;
}
