/* What the runner is to have on one file, whatever the kind of ACL. */
#pragma once

#include <sys/stat.h>

#include <jansson.h>
#include <stdbool.h>

enum access {
	ACCESS_NONE, /* no entry of ours */
	ACCESS_DENY,
	ACCESS_PENDING, /* closed until the monitor has judged it */
	ACCESS_TRAVERSE,
	ACCESS_READ,
	ACCESS_WRITE,
};

struct wish {
	enum access self;
	enum access inherit; /* what a folder hands down to new files */
	bool sparing;  /* no entry where everyone has that access anyway */
	bool secluded; /* new files get nothing for "other" */
	bool sealed;   /* it carries the seal: see rights_sealed() */
	bool pinned;   /* not to be deleted or moved, if an ACL can say so */
};

/*
 * ACLs that taking our entries out would not bring back. A change that needs
 * one kept waits until it has been saved.
 */
struct originals {
	const json_t *saved;
	json_t *unsaved; /* if NULL, none is kept */
};
