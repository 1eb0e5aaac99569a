/* The steps for a node of the runner's. */
#pragma once

#include "access/reconcile/visit.h"

/* Gets hold of a node that could only be described: see handle_at(). */
void get_hold(struct visit *);
/* Makes it yours. No session may be running. */
void hand_back(struct visit *);
/* An owner can undo any ACL, so what is denied cannot wait for that. */
void take_if_denied(struct visit *);
/* If either has failed, you need a way in all the same. */
void open_if_stuck(struct visit *);
/* Lets you edit it, unless it is private, which its tools may check. */
void share(struct visit *);
