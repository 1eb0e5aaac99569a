/* Keeping the ACL that a file had, under the one that we gave it. */
#pragma once

#include "access/acl/linux/libacl.h"
#include "access/acl/wish.h"

/*
 * If `acl' is one that we wrote over a kept original, this replaces it by the
 * original and returns 1. Otherwise it returns 0, or -1 with errno.
 */
int original_recall(
    const struct originals *, ino_t, enum acl_kind, struct acl *);

/*
 * Returns true if the original is on disk already. Otherwise it is queued for
 * saving, and the caller must wait with its change. Safe in threads.
 */
bool original_keep(const struct originals *, ino_t, enum acl_kind,
    const struct acl *ours, const struct acl *original);
