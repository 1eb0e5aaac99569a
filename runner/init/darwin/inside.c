#include "runner/init/inside.h"
#include "base/say.h"
#include "channel/message.h"

int
sandbox_greet(int socket, const struct request *request)
{
	(void)request;
	if (message_send(socket, MSG_INSIDE, NULL, -1) == -1)
		die_errno("cannot start the session");
	return -1;
}

void
sandbox_enter(int socket, const struct request *request, int login)
{
	(void)socket;
	(void)request;
	(void)login;
}

/* On macOS, Claude finds its login by its path. */
void
sandbox_give_login(const struct request *request, int login)
{
	(void)request;
	(void)login;
}
