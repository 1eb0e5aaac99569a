/* The loans of the record, and of a plan. */
#include <stdlib.h>

#include "access/record.h"
#include "base/text.h"

void
loans_add(struct loans *loans, const struct grant *grant, const char *session)
{
	struct loan loan = { *grant, xstrdup(session) };

	loan.grant.path = xstrdup(grant->path);
	loans->items =
	    xreallocarray(loans->items, loans->count + 1, sizeof(loan));
	loans->items[loans->count++] = loan;
}

const struct grant *
loans_at(const struct loans *loans, const char *path)
{
	const struct grant *widest = NULL;

	for (size_t i = 0; i < loans->count; i++) {
		const struct grant *grant = &loans->items[i].grant;

		if (grant->phase != PHASE_REVOKING &&
		    equal(grant->path, path) &&
		    (widest == NULL || grant->kind == GRANT_WRITE))
			widest = grant;
	}
	return widest;
}

void
loans_drop(struct loans *loans, const struct loan *like)
{
	size_t kept = 0;

	for (size_t i = 0; i < loans->count; i++) {
		const struct loan loan = loans->items[i];

		if (equal(loan.session, like->session) &&
		    equal(loan.grant.path, like->grant.path)) {
			free(loan.grant.path);
			free(loan.session);
		} else
			loans->items[kept++] = loan;
	}
	loans->count = kept;
}

void
loans_free(struct loans *loans)
{
	for (size_t i = 0; i < loans->count; i++) {
		free(loans->items[i].grant.path);
		free(loans->items[i].session);
	}
	free(loans->items);
	*loans = (struct loans){ 0 };
}
