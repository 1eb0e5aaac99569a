/* Which paths may be granted. Each check returns false having said why not. */
#pragma once

#include "access/record/record.h"

bool grant_check(const char *path);
/* The part of it that needs no account: no home, no keys, none of our files. */
bool check_not_personal(const char *path);
/* For a path that is to be allowed for one session. */
bool session_grant_check(const char *path, enum grant_kind, bool account);
