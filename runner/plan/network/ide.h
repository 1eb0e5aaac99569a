/* The link between Claude and your editor. */
#pragma once

#include "runner/plan/plan.h"

#define IDE_PORT_VARIABLE "CLAUDE_CODE_SSE_PORT"

/* Gives the session the editor's lock file, and adds its port to forward. */
void ide_link(struct plan *, struct strings *forwarded);
