/* What differs on Linux. Automake includes this before every source file. */
#pragma once

#include "base/linux/musl.h"

#define RUNNER_NAME "claude-runner"
#define RUNNER_HOMES "/var/lib"
#define CLAUDE_POLICY_FOLDER "/etc/claude-code"

/* Whether a session can have mounts and a loopback of its own. */
#define HAS_NAMESPACES 1

#define USUAL_PATH \
	"/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
/*
 * Where we find stock programs, whatever the user's PATH says. The folders of
 * NixOS come first, since its /usr/bin may be a mirror of the caller's PATH.
 */
#define SYSTEM_PATH "/run/wrappers/bin:/run/current-system/sw/bin:" USUAL_PATH
/* Where programs that you run may also be. */
#define LOCAL_PATH ""

/* For a table's row that only one platform has. */
#define ON_LINUX(item) (item)
#define ON_MACOS(item) NULL

/* Opens a name without opening the file: enough for fstat(2) and *at(). */
#define O_HANDLE (O_PATH | O_NOFOLLOW)
/* Opens a folder for *at() alone, which takes no right to list it. */
#define O_THROUGH (O_PATH | O_DIRECTORY)

/* The event that poll(2) reports only once a socket is shut both ways. */
#define POLL_CLOSED POLLHUP

/* What ends the command of find -execdir. */
#define EXECDIR_END "+"

/* Whether an owner can find out that a file is open for writing. */
#define WRITERS_ARE_KNOWN 1

/* Whether an accepted socket has its listener's TCP_KEEPIDLE. */
#define KEEPIDLE_IS_INHERITED 1

#define USABLE_ACLS "POSIX ACLs"
/* The command that lets an account pass through a folder. */
#define LET_THROUGH "setfacl -m u:%s:x %s"
