/*
 * macOS has no process namespaces, and a process can leave its parent, group
 * and session. It cannot leave its sandbox, so that is what it is known by.
 */
#pragma once

/* Kills every process whose profile has this mark, and no other. */
void survivors_kill(const char *mark);
