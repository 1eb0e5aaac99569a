/* Knowing a private key by its content. */
#pragma once

#include "access/node.h"

/* PEM, OpenSSH, PGP, PuTTY, age, or a cloud account's key in JSON. */
bool is_private_key(const char *text);
/* The same for the start of a regular file. */
bool holds_private_key(const struct node *);
bool holds_ssh_key(const struct node *);
