#include <string.h>

#include "network/answer.h"

/*
 * Clients show only the status line of a failed CONNECT, so that line repeats
 * the summary.
 */
static char *
answer(unsigned status, const char *summary, const char *advice)
{
	AUTO_FREE char *body = format("claude-safe: %s\n%s", summary, advice);

	return format("HTTP/1.1 %u claude-safe: %s\r\n"
		      "%s"
		      "Content-Type: text/plain\r\n"
		      "Content-Length: %zu\r\n"
		      "Connection: close\r\n\r\n%s",
	    status, summary,
	    status == 407 ? "Proxy-Authenticate: Basic realm=\"proxy\"\r\n"
			  : "",
	    strlen(body), body);
}

static char *
forbid(const char *what, const struct target *missing)
{
	AUTO_FREE char *rule = target_rule(missing);
	AUTO_FREE char *summary =
	    format("%s; ask the user to run: claude-safe-allow %s", what, rule);
	static const char advice[] =
	    "That runs in another terminal, in the project, and takes effect at once.\n";

	return answer(403, summary, advice);
}

char *
answer_verdict(enum routing verdict, const struct target *target)
{
	if (verdict == ROUTE_NO_PASS)
		return answer(407, "this proxy is another session's", "");
	if (verdict == ROUTE_NO_API)
		return answer(400, "this is a proxy; give a whole URL", "");
	if (verdict == ROUTE_UNSAFE)
		return answer(400, "the API takes no such request", "");

	AUTO_FREE char *what =
	    format("%s:%u is not allowed", target->host, target->port);

	return forbid(what, target);
}

char *
answer_local(const struct target *target, const char *address)
{
	AUTO_FREE char *what = format("%s:%u leads to the local address %s",
	    target->host, target->port, address);
	struct target missing;

	return forbid(what,
	    target_parse(address, target->port, &missing) ? &missing : target);
}

char *
answer_unreachable(const struct target *target, const char *reason)
{
	AUTO_FREE char *summary = format(
	    "cannot reach %s:%u: %s", target->host, target->port, reason);

	return answer(502, summary, "");
}

char *
answer_malformed(const char *fault)
{
	AUTO_FREE char *summary = format("bad request: %s", fault);

	return answer(400, summary, "");
}
