/* The managed settings that a site has given Claude. */
#pragma once

#include <jansson.h>

/* Their "env", which the caller releases. */
json_t *site_variables(void);
