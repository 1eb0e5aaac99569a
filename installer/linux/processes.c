#include "base/user.h"
#include "installer/root.h"
#include "installer/steps.h"

/* One kill(2) reaches them all, so that none can fork out of its way. */
bool
end_processes(void)
{
	return as_root(WORDS("sudo", "-u", runner()->name, "--", "sh", "-c",
	    "kill -s KILL -- -1 2>/dev/null; true"));
}
