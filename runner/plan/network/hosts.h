/* What Claude itself needs to reach, going by your environment. */
#pragma once

#include "runner/plan/plan.h"

/* Adds rules for the API, the login, and the cloud provider if one is used. */
void claude_hosts(const struct plan *, struct strings *rules);
/* Gives the session read-only copies of what that provider logs in with. */
void provider_credentials(struct plan *);
/* The providers' endpoints that are on loopback, and so need forwarding. */
void provider_ports(struct strings *ports);
