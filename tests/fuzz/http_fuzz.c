/* A client's bytes, taken as the proxy takes them. */
#include <stdlib.h>
#include <string.h>

#include "network/answer.h"

/* No input can hold it, so it gets into a head only if we put it there. */
#define KEY "\001key"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

static struct proxy_config config = { .settings = {
					  [PROXY_API] = "https://api.test",
					  [PROXY_PLACEHOLDER] = "held",
					  [PROXY_KEY] = KEY,
					  [PROXY_TOKEN] = KEY,
				      } };

static void
require(bool truth)
{
	if (!truth)
		abort();
}

/* A server must read the head that we send as we read the one we got. */
static void
check_rewritten(const struct head *head, const struct route *route)
{
	AUTO_FREE char *text = route_head(&config, head, route);
	struct head again;
	struct target host;

	for (char *key; (key = strstr(text, KEY)) != NULL; *key = 'x')
		require(equal(route->target.host, "api.test") && route->tls);
	if (head->field_count + 2 > FIELDS_MAX || strlen(text) > HEAD_MAX)
		return;
	require(head_parse(text, strlen(text), &again) == PARSED);
	require(again.length == strlen(text) && again.form == FORM_ORIGIN);
	require(again.body.run == head->body.run &&
	    again.body.chunked == head->body.chunked);
	require(target_parse(
	    head_field(&again, "Host"), route->tls ? 443 : 80, &host));
	require(target_equal(&host, &route->target));
	head_free(&again);
}

/* Gives the length of the head, or 0 if nothing follows it. */
static size_t
take_head(const char *data, size_t length, struct body *body)
{
	__attribute__((cleanup(head_free))) struct head head;
	struct route route;

	if (head_parse(data, length, &head) != PARSED)
		return 0;
	require(head.length <= length);

	const enum routing verdict = route_find(&config, &head, &route);

	if (verdict != ROUTE_OPEN) {
		free(answer_verdict(verdict, &route.target));
		return 0;
	}
	require(head.form == FORM_ORIGIN ||
	    (ends_with(route.target.host, ".ok.test") &&
		target_is_web(&route.target)));
	if (head.form == FORM_TUNNEL)
		return 0;
	check_rewritten(&head, &route);
	*body = head.body;
	return head.length;
}

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	const char *data = (const char *)bytes;
	struct body body = { 0 };

	if (config.allowed.host_count == 0)
		require(allowlist_add(&config.allowed, "*.ok.test") == NULL);
	for (size_t at = 0; at < length && body.run < length - at;) {
		size_t taken = (size_t)body.run;

		body.run = 0;
		if (taken == 0 && !body.chunked)
			taken = take_head(data + at, length - at, &body);
		else if (taken == 0 &&
		    chunk_parse(data + at, length - at, &body) == PARSED)
			continue;
		if (taken == 0)
			break;
		at += taken;
	}
	return 0;
}
