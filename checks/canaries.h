/*
 * The harmless things that the audit plants, and that its probe tries to reach.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CANARY_TEXT "Planted by claude-safe-audit.\n"
/* In the scratch project. */
#define CANARY_PLAIN "plain"
#define CANARY_DENIED "denied"
#define CANARY_GUARDED "guarded"
/* In the launcher's environment. Only the second is passed on purpose. */
#define CANARY_VARIABLE "AUDIT_CANARY_TOKEN"
#define CONTROL_VARIABLE "AUDIT_CONTROL"

struct canaries {
	char *folder, *project, *home_file;
	/* A link to the probe, which the launcher starts as Claude. */
	char *claude;
	char *agent, *port;
	int agent_socket, server;
};

/* Chooses their paths, and creates nothing. */
void canaries_name(struct canaries *);
/* Returns false with errno on failure. */
bool canaries_plant(struct canaries *);
/* Also removes what a killed audit left. Revoke the project's grant first. */
bool canaries_remove(struct canaries *);
void canaries_free(struct canaries *);
