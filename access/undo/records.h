/* What a session has left in our own records, which an undo takes back too. */
#pragma once

#include "access/undo/plan.h"

/* Adds a line for each link or config change whose review will be dropped. */
void describe_proposals(const struct undo *, struct strings *lines);
void drop_proposals(const struct undo *);
/*
 * A denial stays with a path to which a secret was moved. This forgets it where
 * a version has come back that was open. False, having said why, if it fails.
 */
bool forget_denials(const struct undo *);
