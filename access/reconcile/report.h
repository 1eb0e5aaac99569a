/* Telling you what a pass has left undone. */
#pragma once

#include "access/reconcile/pass.h"

/* False if the subject has come up before. Unsaved, it is only said again. */
bool is_news(const char *subject);
void report_skipped(const struct pass *);
/* Names what waits for a review below these paths, and gives how many. */
size_t report_held(const char *const *paths);
/* Names, once each, the folders in which 0.2.0 left files of yours. */
void report_stranded(const struct pass *);
/* Names the sockets of yours that are closed, and the option that opens one. */
void report_sockets(const struct pass *);
/*
 * Does that, and names what stays the runner's. False if that is a failure; if
 * the host cannot do better, it is said only once.
 */
bool report_hand_back(const struct pass *);
/* These two return false if there was anything to say. */
bool report_runners(const struct pass *);
bool report_failures(const struct pass *);
