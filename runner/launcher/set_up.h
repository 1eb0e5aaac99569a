#pragma once

/*
 * If you have no runner and there is a terminal, this starts the installer,
 * which asks, and then starts the launcher afresh. Otherwise it returns.
 */
void offer_set_up(char **argv);
