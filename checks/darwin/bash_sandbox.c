#include "checks/bash_sandbox.h"
#include "checks/programs.h"

bool
bash_sandbox_can_run(void)
{
	return have_program("sandbox-exec");
}
