/* Knowing a private key by its content. */
#pragma once

#include "access/walk/node.h"

enum key_place {
	KEY_ABSENT,
	KEY_QUOTED, /* after other text, as in source code */
	KEY_FIRST,
};

/* PEM, OpenSSH, PGP, PuTTY, age, or a cloud account's key in JSON. */
enum key_place key_in_text(const char *);
/* The same for the start of a regular file. */
enum key_place key_in_file(const struct node *);
bool holds_ssh_key(const struct node *);
