/* What an MCP server will lack in a session. */
#pragma once

#include <jansson.h>

#include "runner/plan/plan.h"

/*
 * Names the option that each server needs, and opens nothing. `config' is the
 * session's ~/.claude.json; the project's .mcp.json is looked at too.
 */
void mcp_advise(const struct plan *, const json_t *config);
