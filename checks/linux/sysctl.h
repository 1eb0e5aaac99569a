/* The kernel's settings, under /proc/sys. */
#pragma once

#define PTRACE_SCOPE "/proc/sys/kernel/yama/ptrace_scope"
#define RESTRICT_USERNS "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"

/* A setting that is a number. -1 if this kernel does not have it. */
int sysctl_value(const char *path);
