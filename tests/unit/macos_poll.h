/*
 * Put after platform.h, this builds the proxy's code for the poll(2) of macOS.
 */
#pragma once

#undef POLL_CLOSED
#define POLL_CLOSED 0
