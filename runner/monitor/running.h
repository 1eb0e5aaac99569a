/* A session that is running, as its launcher and its monitor hold it. */
#pragma once

#include "runner/monitor/errands.h"
#include "runner/monitor/monitor.h"
#include "runner/monitor/network.h"

struct running {
	struct plan *plan; /* the monitor's gains the folders that are opened */
	int session;	   /* see session_enter() */
	int channel;	   /* to the session helper */
	int door;	   /* see session_listen() */
	struct monitor monitor;
	struct network network;
	struct errands errands;
};
