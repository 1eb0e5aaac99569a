/*
 * What the launcher tells the proxy. It goes over their own socket, so that
 * neither the session nor its helper ever holds the secrets in it.
 */
#pragma once

#include "network/allowlist.h"

/* On the session's own loopback; below the range of ephemeral ports. */
#define PROXY_PORT 31280
/*
 * Without a private loopback, these give our programs the port and PROXY_PASS.
 */
#define PORT_VARIABLE "CLAUDE_SAFE_PROXY_PORT"
#define PASS_VARIABLE "CLAUDE_SAFE_PROXY_PASS"
/* The most ports that may be forwarded, and the most that may be published. */
#define PORTS_MAX 64

enum proxy_setting {
	PROXY_API,	   /* URL: where requests for a bare path go */
	PROXY_PLACEHOLDER, /* what the session holds for the next two */
	PROXY_KEY,	   /* for X-Api-Key */
	PROXY_TOKEN,	   /* for Authorization: Bearer */
	PROXY_PASS,	   /* the Proxy-Authorization to insist on */
	PROXY_COMPANY,	   /* URL of the company's proxy */
	PROXY_DIRECT,	   /* the user's NO_PROXY */
	PROXY_AUTHORITIES, /* PEM: trusted as well as the system's */
	PROXY_CERTIFICATE, /* PEM: shown to the API host */
	PROXY_CERTIFICATE_KEY,
	PROXY_CERTIFICATE_PHRASE,
	PROXY_FORWARD, /* the ports of yours that it may reach, with commas */
	PROXY_SETTINGS
};

struct proxy_config {
	const char *settings[PROXY_SETTINGS]; /* NULL if unset */
	struct allowlist allowed;
};
