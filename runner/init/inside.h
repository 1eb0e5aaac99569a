/* How init locks itself in. Each platform has a file for this. */
#pragma once

#include "channel/request.h"

/* Tells the helper that it runs; and, later, locks itself in. */
void sandbox_greet(int socket, const struct request *);
void sandbox_enter(int socket, const struct request *);
/* In the process that is about to be the program: see login.h. */
void sandbox_give_login(const struct request *);
