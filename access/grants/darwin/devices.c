#include "access/grants/devices.h"

/* devfs has no ACLs, and a GPU is reached through IOKit, not through a node. */
const char *
device_danger(dev_t number)
{
	(void)number;
	return "a device, which is possible only on Linux";
}
