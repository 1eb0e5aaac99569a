/* What each platform does its own way with descriptors. Failure is fatal. */
#pragma once

/* A pipe that closes on exec. */
void make_pipe(int fds[2]);
/* Lets this process hold as many as it may. */
void raise_descriptor_limit(void);
