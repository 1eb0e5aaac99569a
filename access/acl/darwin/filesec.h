/* Extended ACLs to and from the kernel. Failure is -1, with errno. */
#pragma once

#include "access/acl/extended_acl.h"

/* A file with no ACL gives no entries, and the other way round. */
int aces_load(int fd, struct aces *);
int aces_store(int fd, const struct aces *);
/* For a file that cannot be opened. These follow no link. */
int aces_load_at(int dir, const char *name, struct aces *);
int aces_store_at(int dir, const char *name, const struct aces *);
int flags_store_at(int dir, const char *name, uint32_t flags);
