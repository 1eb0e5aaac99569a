/* Reaching a remote as git would have without us, with the session's own keys.
 */
#pragma once

#include "base/text.h"

bool is_http(const char *url);
/* These two talk to git on our standard input and output, and give a status. */
int direct_http(const char *remote, const char *url);
int direct_connect(const char *url, const char *service);

/* A value from the session's git, or "". */
NEVER_NULL char *git_value(const char *key);
