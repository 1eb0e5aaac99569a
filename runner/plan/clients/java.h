/* A JVM reads none of the usual variables, but all read JAVA_TOOL_OPTIONS. */
#pragma once

#include "runner/plan/plan.h"

/* The folder in a session's home for what is made from your settings. */
#define COPIES ".from-you"

/* Tells it of the proxy and the home. */
void plan_java(struct plan *);
/* Has it trust these certificates, each a word of base64, and no others. */
void java_trust(struct plan *, const struct strings *certificates);
