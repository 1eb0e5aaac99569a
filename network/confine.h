/* The proxy reads hostile input and holds keys, so it gives up the rest. */
#pragma once

/* Keeps other processes of the account, and core dumps, out of our memory. */
void proxy_hide(void);
/* Leaves the network, and reading the system's files. Dies if it cannot. */
void proxy_confine(void);
