/* The network wall's part of a plan. */
#include "runner/plan/network/network.h"
#include "base/file.h"
#include "base/say.h"
#include "network/settings.h"
#include "network/tcp.h"
#include "runner/plan/network/hosts.h"
#include "runner/plan/network/ide.h"
#include "runner/plan/network/rules.h"
#include "runner/plan/network/settings.h"
#include "runner/plan/network/shared.h"
#include "runner/plan/network/ssh.h"

/* Only root may listen on a lower port. */
#define FIRST_OPEN_PORT 1024

static void
take_ports(struct strings *ports, const struct strings *given, const char *verb)
{
	for (size_t i = 0; i < given->count; i++) {
		uint16_t port;

		if (!port_parse(given->items[i], &port) ||
		    port < FIRST_OPEN_PORT)
			die("cannot %s %s: give a port from 1024 to 65535",
			    verb, given->items[i]);
		if (port == PROXY_PORT)
			die("cannot %s %u: the session's proxy has that port",
			    verb, port);

		AUTO_FREE char *text = format("%u", port);

		strings_add_once(ports, text);
		if (ports->count > PORTS_MAX)
			die("cannot %s more than %d ports", verb, PORTS_MAX);
	}
}

/*
 * Chooses the proxy's port where the session shares the host's loopback. The
 * sandbox opens forwarded ports itself. If another program takes the proxy's
 * port before init does, the launch fails.
 */
static void
share_loopback(struct plan *plan)
{
	uint16_t port;
	AUTO_CLOSE int trial = loopback_listen_free(&port);
	AUTO_FREE char *secret = random_name();

	if (trial == -1)
		die_errno("cannot find a port for the proxy");
	proxy_share(&plan->request, &plan->network.settings, port, secret);
}

void
plan_proxy(struct plan *plan, struct strings *forwarded)
{
	struct network_plan *network = &plan->network;

	strings_add_all(&network->rules, strings_words(&network->needed));

	AUTO_FREE char *fault = rules_from_options(
	    plan, &plan->options, &network->rules, &network->files);

	if (fault != NULL)
		die("%s", fault);
	proxy_settings(plan, forwarded);
	request_set(&plan->request, SET_NETWORK, "yes");
}

static void
raise_wall(struct plan *plan, struct strings *wanted)
{
	struct network_plan *network = &plan->network;

	claude_hosts(plan, &network->needed);
	plan_proxy(plan, wanted);
	take_ports(&network->forwarded, wanted, "forward");
	take_ports(&network->published, &plan->options.publish, "publish");
	for (size_t i = 0; i < network->published.count; i++)
		if (strings_has(
			&network->forwarded, network->published.items[i]))
			die("port %s cannot be both published and forwarded",
			    network->published.items[i]);
	if (!HAS_NAMESPACES) {
		share_loopback(plan);
		return;
	}

	char *ports = strings_join(&network->forwarded, ",");

	request_set(&plan->request, SET_FORWARD, ports);
	strings_put(&network->settings, PROXY_FORWARD, ports);
}

void
plan_network(struct plan *plan)
{
	AUTO_STRINGS struct strings wanted = { 0 };

	plan->network.walled =
	    plan->walls.confinement && !plan->options.network_unrestricted;
	provider_credentials(plan);
	plan_ssh(plan);
	strings_add_all(&wanted, strings_words(&plan->options.forward));
	request_setenv(&plan->request, IDE_PORT_VARIABLE, NULL);
	if (plan->options.ide)
		ide_link(plan, &wanted);
	if (plan->network.walled)
		raise_wall(plan, &wanted);
}

static void
print_each(const char *what, const struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		print("network   %-9s %s", what, list->items[i]);
}

void
plan_describe_network(const struct plan *plan)
{
	if (!plan->network.walled)
		print("network   unrestricted");
	print_each("allow", &plan->network.rules);
	print_each("forward", &plan->network.forwarded);
	print_each("publish", &plan->network.published);
}
