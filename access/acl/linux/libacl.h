/* Reading and writing a struct acl, by handle. */
#pragma once

#include "access/acl/posix_acl.h"

struct acl_file {
	int fd;
	bool open; /* see fd_is_open() */
};

enum acl_kind {
	ACL_OWN,
	ACL_INHERITED,
	ACL_KINDS
};

/* These fail beyond ACL_ENTRIES_MAX. */
int acl_load(struct acl_file, mode_t, enum acl_kind, struct acl *);
int acl_store(struct acl_file, enum acl_kind, const struct acl *);
