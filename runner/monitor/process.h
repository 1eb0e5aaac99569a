/*
 * The monitor, a process that the launcher forks. It runs as you, looks after
 * the project while the session runs, and tidies up after it.
 */
#pragma once

#include "runner/monitor/running.h"

/*
 * The lifeline is a socket to the launcher, and brings signals. When it closes,
 * the session is ended. The monitor answers on it when it has tidied up, with
 * EIO if it has failed to.
 */
_Noreturn void monitor_main(struct running *, int lifeline);
