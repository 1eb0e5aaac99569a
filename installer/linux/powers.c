#include <grp.h>
#include <unistd.h>

#include "base/say.h"
#include "base/user.h"
#include "installer/powers.h"

/* Root stays as the saved uid, which exec overwrites. */
void
powers_down(void)
{
	const struct person *person = you();

	if (initgroups(person->name, person->gid) == -1 ||
	    setgid(person->gid) == -1 ||
	    setresuid(person->uid, person->uid, 0) == -1)
		die_errno("cannot become %s", person->name);
}

void
powers_up(void)
{
	if (setresuid(0, 0, 0) == -1 || setgid(0) == -1 ||
	    setgroups(0, NULL) == -1)
		die_errno("cannot become root again");
}
