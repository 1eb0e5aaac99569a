/* Ending all that a process has started. */
#pragma once

/* The caller has to be a subreaper, so that orphans come to it. */
void children_end(void);
