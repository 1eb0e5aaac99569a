/* Which devices and sockets may be allowed for a session. */
#pragma once

#include <sys/stat.h>

#include <stdbool.h>

static inline bool
is_special(mode_t mode)
{
	return S_ISSOCK(mode) || S_ISCHR(mode) || S_ISBLK(mode);
}

/*
 * False, having said why, for one that gives away your account or the machine.
 * The path is resolved.
 */
bool special_check(const char *path, const struct stat *);
