/*
 * Where a session has no loopback of its own, every account on the machine can
 * reach its proxy. So the proxy gets a free port, and asks for a secret.
 */
#pragma once

#include "channel/request.h"

/* Amends what proxy_settings() has made of the request and the words. */
void proxy_share(
    struct request *, struct strings *words, uint16_t port, const char *secret);
