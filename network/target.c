#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "network/address.h"
#include "network/target.h"

#define LABEL_MAX 63

bool
port_parse(const char *text, uint16_t *port)
{
	uint64_t number;

	if (!parse_number(text, UINT16_MAX, &number) || number == 0)
		return false;
	*port = (uint16_t)number;
	return true;
}

/* Resolvers read 127.1 and 0x7f000001 as addresses, so we refuse such names. */
static bool
is_number(const char *label)
{
	const char *hex = after(label, "0x");

	return hex != NULL ? hex[strspn(hex, DIGITS "abcdef")] == '\0'
			   : label[strspn(label, DIGITS)] == '\0';
}

/* A name is shown in commands, where a leading dash would make it an option. */
static bool
is_name(const char *label)
{
	if (*label == '-')
		return false;
	for (;;) {
		const size_t length =
		    strspn(label, "abcdefghijklmnopqrstuvwxyz-_" DIGITS);

		if (length == 0 || length > LABEL_MAX)
			return false;
		if (label[length] != '.')
			return label[length] == '\0' && !is_number(label);
		label += length + 1;
	}
}

static char *
canonical_host(char *host)
{
	struct address address;

	for (char *c = host; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	if (ends_with(host, "."))
		host[strlen(host) - 1] = '\0';
	if (address_parse(host, &address))
		return address_text(&address);
	return strlen(host) <= HOST_MAX && is_name(host) ? xstrdup(host) : NULL;
}

bool
target_parse(const char *text, uint16_t usual, struct target *target)
{
	const char *bracket = *text == '[' ? strchr(text, ']') : NULL;
	const char *end =
	    bracket != NULL ? bracket + 1 : text + strcspn(text, ":");
	AUTO_FREE char *given = xstrndup(text, (size_t)(end - text));
	AUTO_FREE char *host = canonical_host(given);

	*target = (struct target){ .port = usual };
	if (host == NULL)
		return false;
	memcpy(target->host, host, strlen(host) + 1);
	return *end == '\0' ||
	    (*end == ':' && port_parse(end + 1, &target->port));
}

bool
url_parse(const char *text, struct url *url)
{
	url->tls = strncasecmp(text, "https://", strlen("https://")) == 0;
	if (!url->tls && strncasecmp(text, "http://", strlen("http://")) != 0)
		return false;
	text += strlen(url->tls ? "https://" : "http://");
	url->path = text + strcspn(text, "/?");

	AUTO_FREE char *authority = xstrndup(text, (size_t)(url->path - text));

	return target_parse(authority, url->tls ? 443 : 80, &url->target);
}

bool
target_equal(const struct target *a, const struct target *b)
{
	return a->port == b->port && equal(a->host, b->host);
}

bool
target_is_loopback(const struct target *target)
{
	struct address address;

	if (address_parse(target->host, &address))
		return address_is_loopback(&address);
	return equal(target->host, "localhost") ||
	    ends_with(target->host, ".localhost");
}

bool
target_is_web(const struct target *target)
{
	return target->port == 80 || target->port == 443;
}

char *
target_text(const struct target *target)
{
	return format("%s:%u", target->host, target->port);
}

char *
target_rule(const struct target *target)
{
	return target_is_web(target) ? xstrdup(target->host)
				     : target_text(target);
}
