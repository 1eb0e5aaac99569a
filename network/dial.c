#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/say.h"
#include "network/dial.h"
#include "network/trust.h"

/* Longer than a resolver takes to give up, since it cannot be interrupted. */
#define CONNECT_SECONDS 60L
#define OWN_ADDRESSES_MS 1000

/*
 * Each dial has its own multi handle. In a shared one, libcurl takes a finished
 * CONNECT_ONLY connection for an idle one of its pool, and may close it.
 */
struct dial {
	const struct proxy_config *config;
	CURLM *multi;
	CURL *easy;
	struct route route;
	bool indirect;
	bool done;
	bool tried; /* some address was good enough to try */
	char *fault;
	struct pollfd sockets[DIAL_SOCKETS];
	size_t socket_count;
	int64_t deadline;
};

static CURLSH *names;
static CURLM *spare; /* empty; making one is a tenth of a connection's cost */

void
dial_prepare(const struct proxy_config *config)
{
	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK ||
	    (names = curl_share_init()) == NULL ||
	    curl_share_setopt(names, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS) != 0)
		die("cannot start libcurl");
	trust_prepare(config);
}

/* A laptop's addresses change, so they are read again when they are stale. */
static bool
may_reach(const struct dial *dial, const struct address *address)
{
	static struct address *own;
	static size_t count;
	static int64_t stale;
	struct ifaddrs *list;

	if (now_ms() >= stale) {
		if (getifaddrs(&list) == -1)
			return false;
		count = 0;
		for (struct ifaddrs *i = list; i != NULL; i = i->ifa_next) {
			own = xreallocarray(own, count + 1, sizeof(*own));
			if (i->ifa_addr != NULL &&
			    address_of_socket(i->ifa_addr, &own[count]))
				count++;
		}
		freeifaddrs(list);
		stale = now_ms() + OWN_ADDRESSES_MS;
	}
	return route_may_reach(dial->config, &dial->route, address, own, count);
}

static bool
admit(struct dial *dial, const struct address *address)
{
	if (may_reach(dial, address))
		return true;
	if (dial->fault == NULL)
		dial->fault = address_text(address);
	return false;
}

/*
 * The address is judged just before the connection, so that a second look-up
 * cannot give a different one.
 */
static curl_socket_t
on_open(void *self, curlsocktype purpose, struct curl_sockaddr *to)
{
	struct dial *dial = self;
	struct address address;

	if (purpose != CURLSOCKTYPE_IPCXN ||
	    !address_of_socket(&to->addr, &address) ||
	    (!dial->indirect && !admit(dial, &address)))
		return CURL_SOCKET_BAD;
	dial->tried = true;
	return socket(to->family, to->socktype, to->protocol);
}

static int
on_socket(CURL *easy, curl_socket_t fd, int what, void *self, void *unused)
{
	struct dial *dial = self;
	size_t i = 0;

	(void)easy;
	(void)unused;
	while (i < dial->socket_count && dial->sockets[i].fd != fd)
		i++;
	if (i < dial->socket_count)
		dial->sockets[i] = dial->sockets[--dial->socket_count];
	if (what != CURL_POLL_REMOVE && dial->socket_count < DIAL_SOCKETS)
		dial->sockets[dial->socket_count++] = (struct pollfd){ .fd = fd,
			.events = (short)((what & CURL_POLL_IN ? POLLIN : 0) |
			    (what & CURL_POLL_OUT ? POLLOUT : 0)) };
	return 0;
}

static int
on_timer(CURLM *multi, long ms, void *self)
{
	struct dial *dial = self;

	(void)multi;
	dial->deadline = ms < 0 ? NEVER : now_ms() + ms;
	return 0;
}

static bool
set_options(struct dial *dial)
{
	CURL *easy = dial->easy;
	AUTO_FREE char *url =
	    format("%s://%s:%u/", dial->route.tls ? "https" : "http",
		dial->route.target.host, dial->route.target.port);

	return !curl_easy_setopt(easy, CURLOPT_URL, url) &&
	    !curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L) &&
	    !curl_easy_setopt(
		easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
	    !curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L) &&
	    !curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS) &&
	    !curl_easy_setopt(easy, CURLOPT_SHARE, names) &&
	    !curl_easy_setopt(easy, CURLOPT_PROXY,
		dial->indirect ? dial->config->settings[PROXY_COMPANY] : "") &&
	    !curl_easy_setopt(easy, CURLOPT_NOPROXY, "") &&
	    !curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L) &&
	    !curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_open) &&
	    !curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, dial) &&
	    !curl_multi_setopt(
		dial->multi, CURLMOPT_SOCKETFUNCTION, on_socket) &&
	    !curl_multi_setopt(dial->multi, CURLMOPT_SOCKETDATA, dial) &&
	    !curl_multi_setopt(dial->multi, CURLMOPT_TIMERFUNCTION, on_timer) &&
	    !curl_multi_setopt(dial->multi, CURLMOPT_TIMERDATA, dial) &&
	    (!dial_has_tls(dial) ||
		trust_apply(easy, dial->config, dial->route.chosen));
}

struct dial *
dial_start(const struct proxy_config *config, const struct route *route)
{
	struct dial *dial = xcalloc(1, sizeof(*dial));
	struct address address;

	dial->config = config;
	dial->route = *route;
	dial->indirect = route_is_indirect(config, route);
	/* Your own proxy resolves names, but we can judge a literal address. */
	if (address_parse(route->target.host, &address) &&
	    !admit(dial, &address))
		return dial;
	dial->easy = curl_easy_init();
	dial->multi = spare != NULL ? spare : curl_multi_init();
	spare = NULL;
	if (dial->easy == NULL || dial->multi == NULL || !set_options(dial) ||
	    curl_multi_add_handle(dial->multi, dial->easy) != CURLM_OK) {
		curl_multi_cleanup(dial->multi);
		dial->multi = NULL;
		dial->fault = xstrdup("libcurl cannot be set up");
	}
	return dial;
}

size_t
dial_watch(const struct dial *dial, struct pollfd *fds, int64_t *deadline)
{
	if (dial->deadline < *deadline)
		*deadline = dial->deadline;
	memcpy(fds, dial->sockets, dial->socket_count * sizeof(*fds));
	return dial->socket_count;
}

/* We avoid libcurl's longer message, which may quote your proxy's password. */
static enum dial_state
fail(struct dial *dial, CURLcode error)
{
	long status = 0;

	if (dial->fault != NULL && !dial->tried)
		return DIAL_LOCAL;
	free(dial->fault);
	if (!curl_easy_getinfo(
		dial->easy, CURLINFO_HTTP_CONNECTCODE, &status) &&
	    status >= 300)
		dial->fault = format("your own proxy answered %ld", status);
	else
		dial->fault = format("%s%s", curl_easy_strerror(error),
		    dial->indirect ? ", by way of your own proxy" : "");
	return DIAL_FAILED;
}

enum dial_state
dial_step(struct dial *dial, const struct pollfd *fds, size_t count)
{
	CURLMcode error = CURLM_OK;
	int left;

	if (dial->multi == NULL)
		return dial->easy == NULL ? DIAL_LOCAL : DIAL_FAILED;
	for (size_t i = 0; i < count && error == CURLM_OK; i++)
		if (fds[i].revents != 0)
			error = curl_multi_socket_action(
			    dial->multi, fds[i].fd, 0, &left);
	if (error == CURLM_OK && now_ms() >= dial->deadline) {
		/* libcurl's clock is finer, so this may be a moment early. */
		dial->deadline = now_ms() + 1;
		error = curl_multi_socket_action(
		    dial->multi, CURL_SOCKET_TIMEOUT, 0, &left);
	}
	if (error != CURLM_OK)
		return fail(dial, CURLE_FAILED_INIT);

	const CURLMsg *news = curl_multi_info_read(dial->multi, &left);

	if (news == NULL)
		return DIAL_BUSY;
	dial->done = news->data.result == CURLE_OK;
	return dial->done ? DIAL_DONE : fail(dial, news->data.result);
}

void
dial_free(struct dial *dial)
{
	if (dial == NULL)
		return;
	if (dial->multi != NULL)
		curl_multi_remove_handle(dial->multi, dial->easy);
	curl_easy_cleanup(dial->easy);
	if (spare == NULL && dial->done)
		spare = dial->multi;
	else
		curl_multi_cleanup(dial->multi);
	free(dial->fault);
	free(dial);
}

const char *
dial_fault(const struct dial *dial)
{
	return dial->fault != NULL ? dial->fault : "too many open files";
}

int
dial_socket(const struct dial *dial)
{
	curl_socket_t fd = CURL_SOCKET_BAD;

	if (curl_easy_getinfo(dial->easy, CURLINFO_ACTIVESOCKET, &fd) != 0)
		return -1;
	return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool
dial_has_tls(const struct dial *dial)
{
	return dial->route.tls ||
	    (dial->indirect &&
		strncasecmp(dial->config->settings[PROXY_COMPANY],
		    "https:", strlen("https:")) == 0);
}

static ssize_t
outcome(CURLcode error, size_t count)
{
	if (error == CURLE_OK)
		return (ssize_t)count;
	errno = error == CURLE_AGAIN ? EAGAIN : ECONNRESET;
	return -1;
}

ssize_t
dial_receive(struct dial *dial, void *data, size_t length)
{
	size_t count = 0;
	const CURLcode error = curl_easy_recv(dial->easy, data, length, &count);

	return outcome(error, count);
}

ssize_t
dial_send(struct dial *dial, const void *data, size_t length)
{
	size_t count = 0;
	const CURLcode error = curl_easy_send(dial->easy, data, length, &count);

	return outcome(error, count);
}
