/* The monitor's side of the proxy. Without the wall, these do nothing. */
#pragma once

#include "network/settings.h"
#include "runner/monitor/refusals.h"
#include "runner/plan/plan.h"

struct network {
	const struct plan *plan;
	int proxy;	       /* for poll(2): network_hear() */
	int changes;	       /* for poll(2): network_reload() */
	struct strings rules;  /* from the options, when they were last right */
	struct strings opened; /* from claude-safe-allow */
	struct strings forwarded, published;
	int listeners[2 *
	    PORTS_MAX]; /* for the latter, until the proxy has them */
	int outcome;	/* the errno of a MSG_FORWARD */
	struct refusals refusals;
	struct strings own_tries; /* those of Claude's that were refused */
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
/* For claude-safe-allow, which has checked the value. False if it has said why.
 */
bool network_allow(struct network *, const char *rule);
bool network_publish(struct network *, const char *port);
bool network_forward(struct network *, const char *port);
/* False if that had not opened the host. */
bool network_disallow(struct network *, const char *rule);
/* When the session is over: lists what it was refused. Exit closes the rest. */
void network_end(struct network *);
void network_close(struct network *);
