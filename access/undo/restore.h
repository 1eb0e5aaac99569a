/* Carrying out an undo's plan, by descriptor and through no link. */
#pragma once

#include "access/judge/judge.h"
#include "access/undo/plan.h"

/*
 * The caller holds the lock of the tree, with no session in it, and reconciles
 * the tree afterwards. Returns how many paths failed, having named the first.
 */
size_t undo_restore(const struct undo *, const struct judge *);
