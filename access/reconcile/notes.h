/* The steps that note what has to be recorded, pinned and handed down. */
#pragma once

#include "access/reconcile/visit.h"

/* Finds the most that a folder may hand down, going by its name and place. */
void choose_inheritance(struct visit *);
/* Notes a denial and its pin, and lowers what the folder above hands down. */
void take_notes(struct visit *);
/* A link of yours named .env says that the file it leads to is a secret. */
void deny_link_target(struct visit *);
/* A read-only mount does not stop a connection to a server of yours. */
void mask_allowed_socket(struct visit *);

/* Whether its name tells that a secret is likely to be made beside it. */
bool attracts_secrets(const struct node *);
