/* Whether an editor would start Claude without us. */
#pragma once

#include "checks/checks.h"

struct finding check_editors(void);
