/*
 * The harmless things that the audit plants, and that its probe tries to reach.
 */
#pragma once

#define CANARY_TEXT "Planted by claude-safe-audit.\n"
/* In the scratch project. */
#define CANARY_PLAIN "plain"
#define CANARY_DENIED "denied"
#define CANARY_GUARDED "guarded"
/* In the launcher's environment. Only the second is passed on purpose. */
#define CANARY_VARIABLE "AUDIT_CANARY_TOKEN"
#define CONTROL_VARIABLE "AUDIT_CONTROL"
