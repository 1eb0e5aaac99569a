/* The runner's side of the runner RPC: see access/ownership/rpc.h. */
#pragma once

#include <stdbool.h>

/* Answers one request. Returns false when the caller has hung up. */
bool rpc_serve(int socket);
