/*
 * A file name can hold any bytes. These make it safe for a terminal, a shell or
 * JSON.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/memory.h"

bool is_utf8(const char *);

/* Control characters, and bytes that are not UTF-8, become \xNN. */
NEVER_NULL char *escape(const char *);

/* One word for sh, quoted only if it has to be. */
NEVER_NULL char *shell_quote(const char *);

/* For --json: the string itself if it is UTF-8, otherwise escape() of it. */
json_t *json_display(const char *);

/* For state files: these turn any bytes into UTF-8, and back. */
NEVER_NULL char *encode_bytes(const char *);
NEVER_NULL char *decode_bytes(const char *);
/* The same as a JSON value. NULL if the value is not a string. */
json_t *json_bytes(const char *);
char *json_bytes_value(const json_t *);

/* Takes the user and password out of each URL in a message. */
NEVER_NULL char *without_logins(const char *);
