/* How init locks itself in. Each platform has a file for this. */
#pragma once

#include "channel/request.h"

/*
 * Tells the session helper that init runs. Returns a descriptor of the login's
 * folder for the other two, or -1 if the program is to get none.
 */
int sandbox_greet(int socket, const struct request *);
/* Locks init in, along with all that it starts. */
void sandbox_enter(int socket, const struct request *, int login);
/* Call it in the child, just before execve(2). See channel/login.h. */
void sandbox_give_login(const struct request *, int login);
