#include "runner/init/inside.h"
#include "base/say.h"
#include "channel/message.h"

void
sandbox_greet(int socket, const struct request *request)
{
	(void)request;
	if (message_send(socket, MSG_INSIDE, NULL, -1) == -1)
		die_errno("cannot start the session");
}

void
sandbox_enter(int socket, const struct request *request)
{
	(void)socket;
	(void)request;
}

/* It is found by its path here. */
void
sandbox_give_login(const struct request *request)
{
	(void)request;
}
