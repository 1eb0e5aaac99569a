#include "runner/commands/kernel_log.h"

/* Seatbelt's refusals go to the unified log, which Console shows. */
bool
kernel_log_read(json_t *entries)
{
	(void)entries;
	return false;
}
