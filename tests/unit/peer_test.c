/* One side of a connection, built for the poll(2) of macOS on any host. */
#include <unistd.h>

#include "base/file.h"
#include "network/peer.h"
#include "network/tcp.h"
#include "tests/unit/unit.h"

static void
await_input(int fd)
{
	assert_int_equal(poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 10000), 1);
}

/* Nothing is asked of poll(2), so only the deadline ends the wait. */
static void
idle(struct peer *peer)
{
	int64_t deadline = NEVER;
	struct pollfd fd = { 0 };

	assert_int_equal(peer_watch(peer, true, &fd, &deadline), 1);
	assert_int_equal(fd.events, 0);
	assert_true(deadline <= now_ms() + 1000);
	usleep(10000);
	peer_notice(peer, &fd, 1);
}

TEST(a_reset_after_half_a_close_is_noticed)
{
	const struct linger at_once = { .l_onoff = 1 };
	uint16_t port;
	AUTO_CLOSE int listener = loopback_listen_free(&port);
	AUTO_CLOSE int other = loopback_connect(port);

	await_input(listener);

	struct peer peer = { .fd = loopback_accept(listener),
		.readable = true };

	assert_int_equal(shutdown(other, SHUT_WR), 0);
	await_input(peer.fd);
	assert_true(peer_read(&peer) && peer.ended);
	idle(&peer);
	assert_false(peer.broken);
	assert_int_equal(
	    setsockopt(other, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once)),
	    0);
	close_fd(&other);
	for (unsigned n = 0; n < 1000 && !peer.broken; n++)
		idle(&peer);
	assert_true(peer.broken);
	peer_close(&peer);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reset_after_half_a_close_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
