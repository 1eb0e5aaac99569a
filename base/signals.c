#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/say.h"
#include "base/signals.h"

static const int fatal[] = { SIGHUP, SIGINT, SIGTERM };
static int caught = -1;
static atomic_int deferred;

void
signals_set(const int *signals, void (*handler)(int))
{
	const struct sigaction action = { .sa_handler = handler,
		.sa_flags = SA_RESTART };

	for (; *signals != 0; signals++)
		if (sigaction(*signals, &action, NULL) == -1)
			die_errno("sigaction");
}

static void
announce(int number)
{
	const unsigned char byte = (unsigned char)number;
	const int saved = errno;

	/* If the pipe is full, its reader is about to wake anyway. */
	if (write(caught, &byte, 1) == -1)
		errno = saved;
}

int
signals_catch(const int *signals)
{
	int fds[2];

	make_pipe(fds);
	if (fcntl(fds[0], F_SETFL, O_NONBLOCK) == -1 ||
	    fcntl(fds[1], F_SETFL, O_NONBLOCK) == -1)
		die_errno("fcntl");
	caught = fds[1];
	signals_set(signals, announce);
	return fds[0];
}

int
signals_next(int fd)
{
	unsigned char byte;

	return read(fd, &byte, 1) == 1 ? byte : 0;
}

static void
hold_back(int number)
{
	deferred = number;
}

static void
swap_handlers(void (*from)(int), void (*to)(int))
{
	struct sigaction now;

	for (size_t i = 0; i < COUNT(fatal); i++)
		if (sigaction(fatal[i], NULL, &now) == 0 &&
		    now.sa_handler == from)
			signals_set(SIGNALS(fatal[i]), to);
}

void
signals_defer(void)
{
	swap_handlers(SIG_DFL, hold_back);
}

bool
signals_deferred(void)
{
	return deferred != 0;
}

void
signals_resume(void)
{
	swap_handlers(hold_back, SIG_DFL);
	if (deferred != 0 && raise(deferred) != 0)
		die_errno("raise");
}
