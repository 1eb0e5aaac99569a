/* Lists of session grants, which the record and a launch's plan both hold. */
#include <stdlib.h>

#include "access/record/record.h"
#include "base/text.h"

void
session_grants_add(struct session_grants *session_grants,
    const struct grant *grant, const char *session)
{
	struct session_grant session_grant = { *grant, xstrdup(session) };

	session_grant.grant.path = xstrdup(grant->path);
	session_grants->items = xreallocarray(session_grants->items,
	    session_grants->count + 1, sizeof(session_grant));
	session_grants->items[session_grants->count++] = session_grant;
}

const struct grant *
session_grants_at(const struct session_grants *session_grants, const char *path)
{
	const struct grant *widest = NULL;

	for (size_t i = 0; i < session_grants->count; i++) {
		const struct grant *grant = &session_grants->items[i].grant;

		if (grant->phase != PHASE_REVOKING &&
		    equal(grant->path, path) &&
		    (widest == NULL || grant->kind == GRANT_WRITE))
			widest = grant;
	}
	return widest;
}

void
session_grants_drop(
    struct session_grants *session_grants, const struct session_grant *like)
{
	size_t kept = 0;

	for (size_t i = 0; i < session_grants->count; i++) {
		const struct session_grant session_grant =
		    session_grants->items[i];

		if (equal(session_grant.session, like->session) &&
		    equal(session_grant.grant.path, like->grant.path)) {
			free(session_grant.grant.path);
			free(session_grant.session);
		} else
			session_grants->items[kept++] = session_grant;
	}
	session_grants->count = kept;
}

void
session_grants_free(struct session_grants *session_grants)
{
	for (size_t i = 0; i < session_grants->count; i++) {
		free(session_grants->items[i].grant.path);
		free(session_grants->items[i].session);
	}
	free(session_grants->items);
	*session_grants = (struct session_grants){ 0 };
}
