/* What your git's configuration has it run, or read as more configuration. */
#pragma once

#include "policy/leads.h"

/* For a config in this folder, with this text, which may be NULL. */
void git_config_leads(const char *folder, const char *text, struct leads *);
/* For a checkout, whose repository may lie elsewhere. */
void git_checkout_leads(const char *top, const char *project, struct leads *);
