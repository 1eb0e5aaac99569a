/* Answering claude-safe-allow, which only you can run. */
#pragma once

#include "runner/monitor/running.h"

/* Takes one request from the session's socket. */
void door_answer(struct running *);
