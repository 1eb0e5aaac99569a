/* What a session has left in our own records, which an undo takes back too. */
#pragma once

#include "access/undo/plan.h"

/* Adds a line for each link or config change whose review will be dropped. */
void describe_proposals(const struct undo *, struct strings *lines);
void drop_proposals(const struct undo *);
/*
 * A denial stays with a path that a session linked or moved a secret to. This
 * forgets it where all is as it was while the path was open. It also forgets
 * the one that covered a private data folder while that was being filled.
 * False, having said why, if it fails.
 */
bool forget_denials(const struct undo *);
