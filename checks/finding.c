#include <stdlib.h>

#include "checks/finding.h"

struct finding
finding(enum verdict verdict, const char *fix, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	const struct finding made = { verdict, vformat(fmt, args),
		fix != NULL ? xstrdup(fix) : NULL };
	va_end(args);
	return made;
}

void
finding_free(struct finding *found)
{
	free(found->message);
	free(found->fix);
}

bool passes(struct finding (*look)(void))
{
	AUTO_FINDING struct finding found = look();

	return found.verdict == PASS;
}
