/* Whether an editor would start Claude without claude-safe. */
#pragma once

#include "checks/finding.h"

struct finding check_editors(void);
