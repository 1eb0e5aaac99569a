/* Finding out what there is to know about a guarded file. */
#pragma once

#include "access/guard/state.h"
#include "access/guard/verdict.h"
#include "policy/accepted.h"
#include "policy/held.h"

#define AUTO_EXAMINED __attribute__((cleanup(examined_free)))

struct examined {
	struct evidence evidence;
	struct content content;
	struct held held;   /* what the list has for its path */
	mode_t former_mode; /* see mode_before_closing() */
	bool is_your_edit;  /* the content is new, and no session wrote it */
};

struct examined examine(struct guards *, const struct input *);
void examined_free(struct examined *);

/* The mode that a file of yours had before we closed it; 0 for any other. */
mode_t mode_before_closing(const struct node *);
/* Notes how any node was judged, for when it turns up somewhere else. */
void remember(
    struct guards *, const struct input *, enum guard, bool is_your_edit);
/* Without an account: whether this session has a pin on the node's place. */
bool was_pinned(struct guards *, const struct node *);
