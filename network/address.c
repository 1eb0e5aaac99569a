#include <arpa/inet.h>
#include <netinet/in.h>

#include <string.h>

#include "network/address.h"

#define V4_AT 12

static const struct address v4_prefix = { { [10] = 0xff, [11] = 0xff } };

static const char *const local_ranges[] = {
	"0.0.0.0/8", /* connect(2) takes 0.0.0.0 for loopback */
	"127.0.0.0/8",
	"169.254.0.0/16",
	"224.0.0.0/3",
	"::/96",
	"fe80::/10",
	"ff00::/8",
	/* Metadata services that are not link-local. */
	"100.100.100.200",
	"168.63.129.16",
	"fd00:ec2::/32",
	"fd20:ce::254",
};

static struct address
from_v4(const void *bytes)
{
	struct address address = v4_prefix;

	memcpy(address.bytes + V4_AT, bytes, sizeof(struct in_addr));
	return address;
}

bool
address_parse(const char *text, struct address *address)
{
	struct in_addr v4;

	if (inet_pton(AF_INET, text, &v4) == 1) {
		*address = from_v4(&v4);
		return true;
	}

	AUTO_FREE char *bare = *text == '[' && ends_with(text, "]")
	    ? xstrndup(text + 1, strlen(text) - 2)
	    : xstrdup(text);

	return inet_pton(AF_INET6, bare, address->bytes) == 1;
}

bool
address_of_socket(const struct sockaddr *socket, struct address *address)
{
	const void *any = socket;

	if (socket->sa_family == AF_INET)
		*address =
		    from_v4(&((const struct sockaddr_in *)any)->sin_addr);
	else if (socket->sa_family == AF_INET6)
		memcpy(address->bytes,
		    &((const struct sockaddr_in6 *)any)->sin6_addr,
		    sizeof(address->bytes));
	else
		return false;
	return true;
}

char *
address_text(const struct address *address)
{
	char text[INET6_ADDRSTRLEN] = "";

	if (memcmp(address, &v4_prefix, V4_AT) == 0) {
		inet_ntop(AF_INET, address->bytes + V4_AT, text, sizeof(text));
		return xstrdup(text);
	}
	inet_ntop(AF_INET6, address->bytes, text, sizeof(text));
	return format("[%s]", text);
}

bool
address_within(const struct address *address, const char *range)
{
	const size_t length = strcspn(range, "/");
	AUTO_FREE char *first = xstrndup(range, length);
	const uint64_t width = strchr(first, ':') != NULL ? 128 : 32;
	uint64_t bits = width;
	struct address base;

	if (!address_parse(first, &base) ||
	    (range[length] == '/' &&
		!parse_number(range + length + 1, width, &bits)))
		return false;
	bits += 128 - width;
	for (size_t i = 0; i < bits; i++)
		if ((address->bytes[i / 8] ^ base.bytes[i / 8]) & 0x80 >> i % 8)
			return false;
	return true;
}

bool
address_is_loopback(const struct address *address)
{
	return address_within(address, "127.0.0.0/8") ||
	    address_within(address, "::1");
}

bool
address_is_local(
    const struct address *given, const struct address *own, size_t own_count)
{
	/* NAT64 delivers to the IPv4 address in the last four bytes. */
	const struct address address = address_within(given, "64:ff9b::/96")
	    ? from_v4(given->bytes + V4_AT)
	    : *given;

	for (size_t i = 0; i < COUNT(local_ranges); i++)
		if (address_within(&address, local_ranges[i]))
			return true;
	for (size_t i = 0; i < own_count; i++)
		if (memcmp(&address, &own[i], sizeof(address)) == 0)
			return true;
	return false;
}
