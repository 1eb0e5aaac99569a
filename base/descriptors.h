/* Descriptor calls that differ between platforms. Failure is fatal. */
#pragma once

/* A pipe that closes on exec. */
void make_pipe(int fds[2]);
/* Raises the limit on open files as far as this process may. */
void raise_descriptor_limit(void);
