/* The runner's side of owner.h. */
#pragma once

#include <stdbool.h>

/* Answers one request. False at the end. */
bool rpc_serve(int socket);
