/*
 * Only a file's owner may call chmod and utimes, so the monitor does them to
 * your files on the session's behalf. This is all that the runner can have done
 * as you.
 */
#pragma once

#include "channel/message.h"
#include "runner/monitor/monitor.h"

/* Carries out a MSG_CHMOD or MSG_UTIMES. Gives 0, or an errno. */
int relay(struct monitor *, const struct message *);
