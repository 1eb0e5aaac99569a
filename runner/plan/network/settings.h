/* Moves your key, and your company's proxy, from the session to our proxy. */
#pragma once

#include "channel/request.h"

/*
 * Changes the session's environment, and gives the words of MSG_SETTINGS.
 * `forwarded' are ports, and gains those that Claude's endpoints need.
 */
void proxy_settings(
    struct request *, struct strings *forwarded, struct strings *words);
