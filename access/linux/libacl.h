/* Reading and writing a struct acl, by handle. */
#pragma once

#include "access/posix_acl.h"

enum acl_kind {
	ACL_OWN,
	ACL_INHERITED,
	ACL_KINDS
};

/* These fail beyond ACL_ENTRIES_MAX. */
int acl_load(int fd, mode_t, enum acl_kind, struct acl *);
int acl_store(int fd, enum acl_kind, const struct acl *);
