#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/run.h"
#include "channel/message.h"
#include "channel/socket.h"
#include "tests/unit/unit.h"

TEST(words_and_a_descriptor_arrive)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	AUTO_CLOSE int sent = open("/dev/null", O_RDONLY);
	struct stat a, b;
	int ends[2];

	socket_pair(ends);
	assert_int_equal(
	    message_send(ends[0], MSG_CHMOD, WORDS("", "\xff\n"), sent), 0);
	close_fd(&ends[0]);
	assert_int_equal(message_receive(ends[1], &message, 4), 1);
	assert_int_equal(message.kind, MSG_CHMOD);
	assert_int_equal(message.words.count, 2);
	assert_string_equal(message.words.items[0], "");
	assert_string_equal(message.words.items[1], "\xff\n");
	assert_int_equal(fstat(sent, &a), 0);
	assert_int_equal(fstat(message.fd, &b), 0);
	assert_true(same_file(&a, &b));
	assert_int_equal(message_receive(ends[1], &message, 4), 0);
	close_fd(&ends[1]);
}

static _Noreturn void
send_socket_and_go(int channel)
{
	int sent[2];

	socket_pair(sent);
	_exit(write_all(sent[0], "x", 1) == -1 ||
	    message_send(channel, MSG_NETWORK, NULL, sent[1]) == -1);
}

/* The pause is the chance for macOS to take it for garbage. */
TEST(a_socket_outlives_its_sender)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	int ends[2];
	char byte;

	socket_pair(ends);

	const pid_t sender = fork();

	if (sender == 0)
		send_socket_and_go(ends[0]);
	close_fd(&ends[0]);
	usleep(100000);
	assert_int_equal(message_receive(ends[1], &message, 4), 1);
	assert_int_equal(read(message.fd, &byte, 1), 1);
	assert_int_equal(wait_for(sender), 0);
	close_fd(&ends[1]);
}

/* The pause is the chance for macOS to refuse it. */
TEST(a_descriptor_waits_for_room)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	size_t held = 0;
	int ends[2];
	char byte;

	socket_pair(ends);
	assert_int_equal(fcntl(ends[0], F_SETFL, O_NONBLOCK), 0);
	while (write(ends[0], "x", 1) == 1)
		held++;
	assert_int_equal(fcntl(ends[0], F_SETFL, 0), 0);

	const pid_t sender = fork();

	if (sender == 0)
		_exit(message_send(ends[0], MSG_CHMOD, NULL,
			  open("/dev/null", O_RDONLY)) == -1);
	close_fd(&ends[0]);
	usleep(100000);
	for (; held > 0; held--)
		assert_int_equal(read(ends[1], &byte, 1), 1);
	assert_int_equal(message_receive(ends[1], &message, 4), 1);
	assert_int_not_equal(message.fd, -1);
	assert_int_equal(wait_for(sender), 0);
	close_fd(&ends[1]);
}

/* errno after receiving this frame and then the end; 0 if it is taken. */
static int
verdict(uint32_t kind, uint32_t length, const char *body, size_t size)
{
	AUTO_MESSAGE struct message message = NO_MESSAGE;
	const uint32_t header[] = { kind, length };
	int ends[2];

	socket_pair(ends);
	assert_int_equal(write_all(ends[0], header, sizeof(header)), 0);
	assert_int_equal(write_all(ends[0], body, size), 0);
	close_fd(&ends[0]);

	const int got = message_receive(ends[1], &message, 4);

	close_fd(&ends[1]);
	return got == 1 ? 0 : errno;
}

TEST(malformed_frames_are_refused)
{
	assert_int_equal(verdict(MSG_ANSWER, 2, "0", 2), 0);
	assert_int_equal(verdict(MSG_KINDS, 2, "0", 2), EPROTO);
	assert_int_equal(verdict(MSG_ANSWER, 2, "00", 2), EPROTO);
	assert_int_equal(verdict(MSG_ANSWER, 4, "0", 2), EPROTO);
	assert_int_equal(verdict(MSG_ANSWER, 5, "0000", 5), EPROTO);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(words_and_a_descriptor_arrive),
		cmocka_unit_test(a_socket_outlives_its_sender),
		cmocka_unit_test(a_descriptor_waits_for_room),
		cmocka_unit_test(malformed_frames_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
