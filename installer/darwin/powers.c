#include <unistd.h>

#include "base/say.h"
#include "base/user.h"
#include "installer/powers.h"

/*
 * Root stays as the saved uid, which exec overwrites. There is no setresuid(2),
 * and setreuid(2) makes the saved uid follow the effective one: hence two
 * steps.
 */
void
powers_down(void)
{
	const struct person *person = you();

	if (initgroups(person->name, (int)person->gid) == -1 ||
	    setgid(person->gid) == -1 || setreuid(person->uid, 0) == -1 ||
	    seteuid(person->uid) == -1)
		die_errno("cannot become %s", person->name);
}

void
powers_up(void)
{
	if (seteuid(0) == -1 || setuid(0) == -1 || setgid(0) == -1 ||
	    initgroups("root", 0) == -1)
		die_errno("cannot become root again");
}
