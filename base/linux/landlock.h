/*
 * Landlock, at whatever ABI the kernel has. Rights that the kernel does not
 * know are left out. Any other failure is fatal.
 */
#pragma once

#include <stdint.h>

/* The kernel's numbers. Its headers may be older than the kernel. */
enum {
	MAY_EXECUTE = 1 << 0,
	MAY_WRITE = 1 << 1,
	MAY_READ = 1 << 2,
	MAY_LIST = 1 << 3,
	MAY_REFER = 1 << 13, /* rename or link into another folder */
	MAY_TRUNCATE = 1 << 14,
	MAY_IOCTL = 1 << 15,
	MAY_ALL = (1 << 16) - 1,

	MAY_BIND = 1 << 0,

	SCOPE_ABSTRACT_SOCKETS = 1 << 0,
	SCOPE_SIGNALS = 1 << 1,
};

/* What is refused unless a rule allows it. */
struct ruleset {
	uint64_t files, network, scopes;
};

struct landlock {
	int fd; /* -1 if the kernel can enforce none of it */
	struct ruleset handled;
};

/* What this kernel can refuse. */
struct ruleset landlock_known(void);

struct landlock landlock_begin(struct ruleset);
/* Allows these rights at and below a file or folder, if it exists. */
void landlock_allow(const struct landlock *, const char *path, uint64_t rights);
/* The caller must have set no_new_privs. */
void landlock_enforce(struct landlock *);
