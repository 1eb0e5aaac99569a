/* The steps that keep a node's ACL as the judge wants it. */
#pragma once

#include "access/reconcile/visit.h"

/* Has folders hand our entries down, and finds whether others can get here. */
void prepare_for_session(struct visit *);
/* Makes a key private that was meant to be. */
void protect_new_key(struct visit *);
/* A denied folder closes before its children are visited; others open after. */
void close_first(struct visit *);

/* Each job has one of these four, which tell the observer of the node. */
void write_acl(struct visit *);
/* For what was never granted, and may be unable to lose an entry. */
void try_acl(struct visit *);
void compare_acl(struct visit *);
void go_without_acl(struct visit *);

/* On the way: makes a folder hand down less, if a file in it has asked. */
void lower_inheritance(struct visit *);
