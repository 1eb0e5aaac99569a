/* What your state folder holds under a project's path, until it is revoked. */
#pragma once

#include <inttypes.h>

/* Each file has one member, an object whose keys are encoded paths. */
#define TRUST_STATE "trusted.json"
#define TRUST_MEMBER "projects"
#define CONVERSATIONS_STATE "conversations.json"
#define CONVERSATIONS_MEMBER "folders"

/* A mirror's name begins with the hash of its repository's path. */
#define MIRRORS "mirrors"
#define MIRROR_PREFIX "%016" PRIx64 "-"
