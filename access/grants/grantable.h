/* Which paths may be granted. */
#pragma once

#include "access/record/record.h"

/* Dies, with the reason, if the path is not one to grant. */
void grant_check(const char *path);
/* The part of that which needs no account: homes, keys and our own files. */
void refuse_personal(const char *path);
/* Dies, with the reason, if the path is not one to lend. */
void session_grant_check(const char *path, enum grant_kind, bool account);
