/*
 * What sessions were refused, kept for claude-safe-log: one JSON object to a
 * line, in two files of bounded size in the state folder.
 */
#pragma once

#include <jansson.h>
#include <time.h>

#define LOG_FILE "log"
#define LOG_FILE_BEFORE "log.1"

/*
 * `kind' is one word, such as "network". `subject' is a host or a path, and
 * `advice' says what the user can do. They may hold any bytes. A failure only
 * warns, once.
 */
void log_record(const char *kind, const char *project, const char *subject,
    const char *advice);
/* The object that such a line holds. */
json_t *log_entry(time_t, const char *kind, const char *project,
    const char *subject, const char *advice);
