#include "runner/commands/kernel_log.h"

/* Seatbelt's refusals go to the unified log, which Console shows. */
bool
kernel_log_read(struct kernel_log *log)
{
	(void)log;
	return false;
}
