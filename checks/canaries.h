/* Planting and removing what channel/canaries.h names. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "channel/canaries.h"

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
