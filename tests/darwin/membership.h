/* For tests/cross-macos: zig has these symbols, but not their header. */
#pragma once

#include <sys/types.h>

#include <uuid/uuid.h>

int mbr_uid_to_uuid(uid_t, uuid_t);
int mbr_gid_to_uuid(gid_t, uuid_t);
int mbr_check_membership(const uuid_t, const uuid_t, int *);
