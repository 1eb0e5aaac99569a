/* What the launcher does for its platform's kind of sandbox. */
#pragma once

#include "channel/pin.h"
#include "runner/plan/plan.h"

/* The last step of a plan that is confined. */
void sandbox_plan(struct plan *);
/* Sends the request, with the pins if the sandbox cannot take them later. */
int sandbox_send(
    int channel, const struct request *, const struct strings pins[PINS]);
/* For --print-profile. */
void sandbox_describe(const struct request *);
