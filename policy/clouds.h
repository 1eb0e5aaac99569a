/* Which cloud provider your variables tell Claude to use. */
#pragma once

#include <stdbool.h>

enum cloud {
	BEDROCK,
	VERTEX,
	FOUNDRY
};

bool uses_cloud(enum cloud);
