/* What the kernel refused your sessions, where its log is readable. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/table.h"
#include "base/text.h"

/* Starts with an empty array of entries, and otherwise as { 0 }. */
struct kernel_log {
	json_t *entries; /* like those of base/log.h, oldest first */
	FILE *file;
	struct table ours; /* the Landlock domains of your sessions */
	struct strings
	    early; /* denials in a domain whose maker is not known yet */
};

/* Adds the entries that are new. False if there is no log that you may read. */
bool kernel_log_read(struct kernel_log *);
