/*
 * libexec/owner, the process that answers the runner RPC when there is no
 * session helper to do so. It runs as the runner.
 */
#include <unistd.h>

#include "access/acl/rights.h"
#include "channel/sudo.h"
#include "runner/helper/rpc.h"

int
main(int argc, char **argv)
{
	uid_t person;
	const int socket = helper_connect(argc, argv, &person);

	if (!rights_between(person, getuid(), getgid()))
		return 1;
	while (rpc_serve(socket))
		continue;
	return 0;
}
