/* The proxy reads hostile input and holds keys, so it confines itself. */
#pragma once

/* Keeps other processes of the account, and core dumps, out of our memory. */
void proxy_hide(void);
/* Gives up all but the network and reading the system's files, or dies. */
void proxy_confine(void);
