/* Working on a view from outside, by its mount namespace. */
#pragma once

#include "channel/message.h"
#include "channel/request.h"
#include "runner/helper/stand_ins.h"

/*
 * Makes the links that bubblewrap has left, masks the login, and makes the root
 * read-only.
 */
void view_finish(int namespace, const struct request *);
/* Carries out a MSG_PIN. */
void view_pin(int namespace, struct stand_ins *, const struct message *);
