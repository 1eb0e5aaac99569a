/* libexec/owner: serves a hand-back, as the runner, where no session does. */
#include <signal.h>
#include <unistd.h>

#include "access/owner.h"
#include "access/rights.h"
#include "base/say.h"
#include "channel/sudo.h"

int
main(int argc, char **argv)
{
	uid_t person;
	const int socket = helper_connect(argc, argv, &person);

	/* It announces that a lease is wanted, which the launcher sees too. */
	if (signal(SIGIO, SIG_IGN) == SIG_ERR)
		die_errno("signal");
	rights_between(person, getuid(), getgid());
	while (owner_serve(socket))
		continue;
	return 0;
}
