#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "network/route.h"

/* Fields that concern one hop only, or that we write ourselves. */
static const char *const hop_fields[] = { "Host", "Connection", "Keep-Alive",
	"Proxy-*", "TE", "Trailer", "Upgrade", NULL };

/*
 * Fields that could make a gateway send the key to another host, or misjudge
 * where a request ends and so read the next one's key as data.
 */
static const char *const steering_fields[] = { "Forwarded", "X-Forwarded-*",
	"X-Host", "X-Original-*", "X-Rewrite-*", "X-*Method*", "Expect",
	"*[!a-z0-9-]*", NULL };

static bool
named(const char *const *patterns, const char *name)
{
	for (; *patterns != NULL; patterns++)
		if (fnmatch(*patterns, name, FNM_CASEFOLD) == 0)
			return true;
	return false;
}

/* Compares in constant time, so that timing does not reveal the secret. */
static bool
same_secret(const char *given, const char *secret)
{
	unsigned difference = 0;

	if (given == NULL || secret == NULL || strlen(given) != strlen(secret))
		return false;
	for (size_t i = 0; secret[i] != '\0'; i++)
		difference |= (unsigned char)(given[i] ^ secret[i]);
	return difference == 0;
}

/*
 * A request must not bring the key back. TRACE echoes the head, and a server
 * that ignores a body would read it as another request.
 */
static bool
safe_for_key(const struct head *head)
{
	return words_have(WORDS("POST", "PUT", "PATCH"), head->method) ||
	    (words_have(WORDS("GET", "HEAD", "DELETE"), head->method) &&
		head->body.run == 0 && !head->body.chunked);
}

/*
 * A client that takes us for the API sends no Proxy-Authorization, so the
 * placeholder key proves that it is of this session.
 */
static bool
holds_placeholder(const struct proxy_config *config, const struct head *head)
{
	const char *placeholder = config->settings[PROXY_PLACEHOLDER];
	const char *bearer = head_field(head, "Authorization");

	return same_secret(head_field(head, "X-Api-Key"), placeholder) ||
	    (bearer != NULL &&
		same_secret(after(bearer, "Bearer "), placeholder));
}

enum routing
route_find(const struct proxy_config *config, const struct head *head,
    struct route *route)
{
	const char *pass = config->settings[PROXY_PASS];
	const char *api = config->settings[PROXY_API];
	struct url url;

	*route = (struct route){ head->url.target, head->url.tls, false };
	if (head->form == FORM_ORIGIN) {
		if (api == NULL || !url_parse(api, &url))
			return ROUTE_NO_API;
		if (pass != NULL && !holds_placeholder(config, head))
			return ROUTE_NO_PASS;
		*route = (struct route){ url.target, url.tls, true };
		return safe_for_key(head) ? ROUTE_OPEN : ROUTE_UNSAFE;
	}
	if (pass != NULL &&
	    !same_secret(head_field(head, "Proxy-Authorization"), pass))
		return ROUTE_NO_PASS;
	return allowlist_allows(&config->allowed, &route->target)
	    ? ROUTE_OPEN
	    : ROUTE_UNLISTED;
}

bool
route_equal(const struct route *a, const struct route *b)
{
	return target_equal(&a->target, &b->target) && a->tls == b->tls &&
	    a->chosen == b->chosen;
}

static char *
field_for_api(const struct proxy_config *config, const struct field *field)
{
	const char *placeholder = config->settings[PROXY_PLACEHOLDER];
	const char *key = config->settings[PROXY_KEY];
	const char *token = config->settings[PROXY_TOKEN];

	if (key != NULL && strcasecmp(field->name, "X-Api-Key") == 0 &&
	    same_secret(field->value, placeholder))
		return format("%s: %s", field->name, key);
	if (token != NULL && strcasecmp(field->name, "Authorization") == 0 &&
	    same_secret(after(field->value, "Bearer "), placeholder))
		return format("%s: Bearer %s", field->name, token);
	return format("%s: %s", field->name, field->value);
}

char *
route_head(const struct proxy_config *config, const struct head *head,
    const struct route *route)
{
	AUTO_STRINGS struct strings lines = { 0 };
	const char *connection = head_field(head, "Connection");

	strings_addf(&lines, "%s %s%s %s", head->method,
	    *head->url.path == '/' ? "" : "/", head->url.path, head->version);
	if (route->target.port == (route->tls ? 443 : 80))
		strings_addf(&lines, "Host: %s", route->target.host);
	else
		strings_addf(&lines, "Host: %s:%u", route->target.host,
		    route->target.port);
	if (connection != NULL && strcasestr(connection, "close") != NULL)
		strings_add(&lines, "Connection: close");
	for (size_t i = 0; i < head->field_count; i++) {
		const struct field *field = &head->fields[i];

		if (named(hop_fields, field->name))
			continue;
		if (head->form != FORM_ORIGIN)
			strings_addf(
			    &lines, "%s: %s", field->name, field->value);
		else if (!named(steering_fields, field->name))
			strings_take(&lines, field_for_api(config, field));
	}
	strings_add(&lines, "\r\n");
	return strings_join(&lines, "\r\n");
}

/* An entry of NO_PROXY: *, a range, or a domain with perhaps a port. */
static bool
exempts(const char *entry, const struct target *target)
{
	struct address address;
	struct target domain;

	if (equal(entry, "*") ||
	    (address_parse(target->host, &address) &&
		address_within(&address, entry)))
		return true;
	if (!target_parse(entry + strspn(entry, "*."), target->port, &domain) ||
	    domain.port != target->port)
		return false;

	AUTO_FREE char *suffix = format(".%s", domain.host);

	return equal(target->host, domain.host) ||
	    ends_with(target->host, suffix);
}

bool
route_is_indirect(const struct proxy_config *config, const struct route *route)
{
	AUTO_STRINGS struct strings entries = { 0 };

	if (config->settings[PROXY_COMPANY] == NULL ||
	    target_is_loopback(&route->target))
		return false;
	strings_split(&entries, config->settings[PROXY_DIRECT], ", \t");
	for (size_t i = 0; i < entries.count; i++)
		if (exempts(entries.items[i], &route->target))
			return false;
	return true;
}

bool
route_may_reach(const struct proxy_config *config, const struct route *route,
    const struct address *address, const struct address *own, size_t own_count)
{
	struct target itself;

	if (route->chosen || !address_is_local(address, own, own_count))
		return true;

	AUTO_FREE char *text = address_text(address);

	return target_parse(text, route->target.port, &itself) &&
	    allowlist_names(&config->allowed, &itself);
}
