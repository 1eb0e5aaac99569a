/* Which cloud provider your variables tell Claude to use. */
#pragma once

#include <stdbool.h>

enum cloud {
	BEDROCK = 1 << 0,
	ANTHROPIC_ON_AWS = 1 << 1,
	VERTEX = 1 << 2,
	ANTHROPIC_ON_GOOGLE = 1 << 3,
	FOUNDRY = 1 << 4,

	ANY_AWS = BEDROCK | ANTHROPIC_ON_AWS,
	ANY_GOOGLE = VERTEX | ANTHROPIC_ON_GOOGLE,
	ANY_CLOUD = ANY_AWS | ANY_GOOGLE | FOUNDRY
};

bool uses_cloud(enum cloud);
