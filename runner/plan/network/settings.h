/* Moves your key, and your company's proxy, from the session to our proxy. */
#pragma once

#include "runner/plan/plan.h"

/*
 * Changes the session's environment, and fills in the proxy's settings.
 * `forwarded' are ports, and gains those that Claude's endpoints need.
 */
void proxy_settings(struct plan *, struct strings *forwarded);
