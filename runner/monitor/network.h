/* The monitor's side of the proxy. Without the wall, these do nothing. */
#pragma once

#include "network/settings.h"
#include "runner/monitor/refusals.h"
#include "runner/plan/plan.h"

struct network {
	const struct plan *plan;
	int proxy;   /* for poll(2): network_hear() */
	int changes; /* for poll(2): network_reload() */
	int published[2 * PORTS_MAX];
	size_t published_count;
	struct refusals refusals;
	char *fault; /* why the options cannot be used as they are now */
};

/* Takes the published ports, or dies. */
void network_open(struct network *, const struct plan *);
/*
 * Has the helper start the proxy, and sends the proxy its rules. -1 if it
 * fails.
 */
int network_start(struct network *, int helper);
void network_hear(struct network *);
void network_reload(struct network *);
/* When the session is over: lists what it was refused. Exit closes the rest. */
void network_end(struct network *);
void network_close(struct network *);
