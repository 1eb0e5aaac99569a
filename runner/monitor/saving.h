/* The monitor's part in undo: the saves before and after the session. */
#pragma once

#include "access/reconcile/pass.h"
#include "access/undo/sessions.h"
#include "runner/plan/plan.h"

struct saver {
	struct saved_session session; /* its lock is -1 with nothing saved */
	struct table made;	      /* see struct witness */
	struct backup backup;	      /* open while the session ends */
	struct timespec ended;
	char *errands; /* what errands_end() said, for the same line; or NULL */
};

void saver_init(struct saver *, const struct plan *, const struct judge *);
/* For every node that a pass sees. The saver is the context. */
void saver_observe(const struct result *, void *);
/* False, having said why, if the project cannot be saved. */
bool saver_begin(struct saver *);
/*
 * Call this before the hand-back, so that no launch saves the session's files
 * as yours.
 */
void saver_lock(struct saver *);
/* Saves again if anything has stirred, and says what the session changed. */
void saver_end(struct saver *, bool stirred);
