/* Whether an editor would start Claude without us. */
#pragma once

#include "checks/finding.h"

struct finding check_editors(void);
