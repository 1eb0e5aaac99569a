#include <stdlib.h>

#include "base/file.h"
#include "network/answer.h"
#include "network/connection.h"
#include "network/peer.h"
#include "network/tcp.h"

/* How long a request may take to arrive. A connection in use has no limit. */
#define PATIENCE_MS 60000
/* Closing with input unread sends a reset, which may overtake our answer. */
#define LINGER_MS 2000
/* After this many rounds of I/O, the other connections have their turn. */
#define ROUNDS 8

enum mode {
	REQUESTS, /* each head is judged and rewritten; replies just pass */
	LEAVING,  /* the next request is for another server: drain this one */
	TUNNEL,
	CLOSING /* the client gets what is left, and is not listened to */
};

struct connection {
	const struct control *control;
	enum mode mode;
	bool speaks_http;
	bool unfinished; /* its turn ended with more to do */
	struct peer client, server;
	struct dial *dial; /* while it is busy */
	struct route route;
	struct buffer head; /* goes to the server before the client's input */
	struct body body;
	int64_t expiry;
};

static struct connection *
create(const struct control *control, int client, enum mode mode)
{
	struct connection *c = xcalloc(1, sizeof(*c));

	*c = (struct connection){ .control = control,
		.mode = mode,
		.client = { .fd = client, .readable = true },
		.server = NO_PEER,
		.expiry = NEVER };
	return c;
}

struct connection *
connection_serve(const struct control *control, int client)
{
	struct connection *c = create(control, client, REQUESTS);

	c->speaks_http = true;
	c->expiry = now_ms() + PATIENCE_MS;
	return c;
}

struct connection *
connection_forward(const struct control *control, int client, uint16_t port)
{
	struct connection *c = create(control, client, TUNNEL);

	c->route = (struct route){ { "localhost", port }, .chosen = true };
	c->dial = dial_start(&c->control->config, &c->route);
	return c;
}

struct connection *
connection_join(const struct control *control, int client, int server)
{
	struct connection *c = create(control, client, TUNNEL);

	c->server.fd = server;
	if (tcp_tune(server) == -1)
		c->client.broken = true;
	return c;
}

/* Sends the client this answer, which it takes over, and then closes. */
static void
turn_away(struct connection *c, char *answer)
{
	peer_close(&c->server);
	buffer_set(&c->server.input, answer);
	c->server.ended = true;
	c->mode = CLOSING;
	c->expiry = now_ms() + PATIENCE_MS;
	if (!c->speaks_http)
		buffer_clear(&c->server.input);
}

static void
finish_dial(struct connection *c, enum dial_state state)
{
	struct dial *dial = c->dial;
	const struct target *target = &c->route.target;

	c->dial = NULL;
	if (state == DIAL_DONE)
		c->server.fd = dial_socket(dial);
	if (state == DIAL_LOCAL) {
		control_report(c->control, target, dial_fault(dial));
		turn_away(c, answer_local(target, dial_fault(dial)));
	} else if (c->server.fd == -1 || tcp_tune(c->server.fd) == -1) {
		turn_away(c, answer_unreachable(target, dial_fault(dial)));
	} else {
		if (c->mode == TUNNEL && c->speaks_http)
			buffer_set(&c->server.input, xstrdup(TUNNEL_OPEN));
		if (dial_has_tls(dial)) {
			c->server.tls = dial;
			c->server.readable = true;
			return;
		}
	}
	dial_free(dial);
}

static void
begin_request(
    struct connection *c, const struct head *head, const struct route *route)
{
	buffer_drop(&c->client.input, head->length);
	c->expiry = NEVER;
	c->route = *route;
	if (head->form == FORM_TUNNEL) {
		c->mode = TUNNEL;
	} else {
		buffer_set(
		    &c->head, route_head(&c->control->config, head, route));
		c->body = head->body;
	}
	if (c->server.fd == -1)
		c->dial = dial_start(&c->control->config, route);
}

/* False if more of the head has to come. */
static bool
take_head(struct connection *c)
{
	const struct buffer *input = &c->client.input;
	__attribute__((cleanup(head_free))) struct head head;
	const enum parsed parsed =
	    head_parse(input->data + input->start, buffer_length(input), &head);
	struct route route = { 0 };

	if (parsed == PARSE_MORE)
		return false;

	const enum routing verdict = parsed == PARSED
	    ? route_find(&c->control->config, &head, &route)
	    : ROUTE_UNSAFE;

	if (c->server.fd != -1 &&
	    (verdict != ROUTE_OPEN || head.form == FORM_TUNNEL ||
		!route_equal(&route, &c->route))) {
		c->mode = LEAVING;
		c->expiry = now_ms() + PATIENCE_MS;
		peer_shut(&c->server);
	} else if (parsed == PARSE_BAD) {
		turn_away(c, answer_malformed(head.fault));
	} else if (verdict != ROUTE_OPEN) {
		if (verdict == ROUTE_UNLISTED)
			control_report(c->control, &route.target, NULL);
		turn_away(c, answer_verdict(verdict, &route.target));
	} else {
		begin_request(c, &head, &route);
	}
	return true;
}

static bool
take_chunk(struct connection *c)
{
	const struct buffer *input = &c->client.input;
	const enum parsed parsed = chunk_parse(
	    input->data + input->start, buffer_length(input), &c->body);

	if (parsed == PARSE_BAD)
		c->client.broken = true;
	return parsed == PARSED;
}

/* Whether all that the client has sent so far has been dealt with. */
static bool
client_wanted(const struct connection *c)
{
	if (c->mode == CLOSING)
		return true;
	if (c->mode == LEAVING || buffer_length(&c->head) > 0)
		return false;
	return buffer_length(&c->client.input) == 0 ||
	    (c->mode == REQUESTS && c->body.run == 0);
}

static bool
pass_input(struct connection *c)
{
	struct buffer *input = &c->client.input;

	if (c->mode == CLOSING)
		buffer_clear(input);
	if (c->mode == CLOSING || c->mode == LEAVING)
		return false;
	if (buffer_length(&c->head) > 0)
		return peer_write(&c->server, &c->head, UINT64_MAX) > 0;
	if (buffer_length(input) == 0)
		return false;
	if (c->mode == TUNNEL)
		return peer_write(&c->server, input, UINT64_MAX) > 0;
	if (c->body.run == 0)
		return c->body.chunked ? take_chunk(c) : take_head(c);

	const size_t sent = peer_write(&c->server, input, c->body.run);

	c->body.run -= sent;
	return sent > 0;
}

static bool
move_up(struct connection *c)
{
	if (pass_input(c))
		return true;
	if (!client_wanted(c))
		return false;
	if (peer_read(&c->client))
		return true;
	if (c->client.ended && c->server.fd != -1)
		peer_shut(&c->server);
	return false;
}

static bool
move_down(struct connection *c)
{
	struct buffer *input = &c->server.input;
	const bool got = buffer_length(input) == 0 && peer_read(&c->server);

	if (peer_write(&c->client, input, UINT64_MAX) > 0 || got)
		return true;
	if (!c->server.ended || buffer_length(input) > 0)
		return false;
	if (c->mode == LEAVING) {
		peer_close(&c->server);
		c->mode = REQUESTS;
		return true;
	}
	peer_shut(&c->client);
	/* In a tunnel the client may go on sending. */
	if (c->server.broken || c->mode != TUNNEL) {
		c->mode = CLOSING;
		if (c->expiry > now_ms() + LINGER_MS)
			c->expiry = now_ms() + LINGER_MS;
	}
	return false;
}

static bool
is_over(const struct connection *c)
{
	if (c->client.broken || now_ms() >= c->expiry)
		return true;
	if (!c->client.ended || !client_wanted(c))
		return false;
	return c->client.shut || (c->mode == REQUESTS && c->server.fd == -1);
}

bool
connection_step(struct connection *c, const struct pollfd *fds, size_t count)
{
	bool moved = true;

	if (c->dial == NULL) {
		peer_notice(&c->client, fds, count);
		peer_notice(&c->server, fds, count);
		count = 0;
	}
	for (unsigned round = 0; round < ROUNDS && moved; round++, count = 0) {
		if (c->dial != NULL) {
			const enum dial_state state =
			    dial_step(c->dial, fds, count);

			if (state == DIAL_BUSY)
				break;
			finish_dial(c, state);
		}
		moved = move_up(c);
		if (c->dial == NULL && move_down(c))
			moved = true;
	}
	c->unfinished = moved;
	return c->dial != NULL || (moved && !c->client.broken) || !is_over(c);
}

size_t
connection_watch(
    const struct connection *c, struct pollfd *fds, int64_t *deadline)
{
	if (c->dial != NULL)
		return dial_watch(c->dial, fds, deadline);
	if (c->expiry < *deadline)
		*deadline = c->expiry;
	if (c->unfinished)
		*deadline = 0;

	const size_t count =
	    peer_watch(&c->client, client_wanted(c), fds, deadline);

	return count +
	    peer_watch(&c->server, buffer_length(&c->server.input) == 0,
		fds + count, deadline);
}

int64_t
connection_expiry(const struct connection *c)
{
	return c->expiry;
}

void
connection_free(struct connection *c)
{
	peer_close(&c->client);
	peer_close(&c->server);
	dial_free(c->dial);
	buffer_clear(&c->head);
	free(c);
}
