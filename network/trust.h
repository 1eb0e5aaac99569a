/* Certificates, for the connections on which the proxy itself speaks TLS. */
#pragma once

#include <curl/curl.h>

#include "network/settings.h"

/* Once, before the proxy is confined. The configuration must stay. */
void trust_prepare(const struct proxy_config *);
/* `api' adds the user's client certificate, if there is one. */
bool trust_apply(CURL *, const struct proxy_config *, bool api);
