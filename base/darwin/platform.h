/*
 * What differs on macOS; linux/platform.h explains each name. Automake includes
 * this before every source file.
 */
#pragma once

#define RUNNER_NAME "_claude-runner"
#define RUNNER_HOMES "/private/var"
#define CLAUDE_POLICY_FOLDER "/Library/Application Support/ClaudeCode"

#define HAS_NAMESPACES 0
#define WRITERS_ARE_KNOWN 0
#define TCP_KEEPIDLE TCP_KEEPALIVE
#define KEEPIDLE_IS_INHERITED 0

/* Not /usr/local: Homebrew gives that to a person, and root searches here. */
#define SYSTEM_PATH "/usr/sbin:/usr/bin:/sbin:/bin"
#define LOCAL_PATH "/opt/homebrew/bin:/usr/local/bin"

#define ON_LINUX(item) NULL
#define ON_MACOS(item) (item)

/*
 * The nearest thing to O_PATH. It takes the right to read, and fails on a
 * socket. O_SYMLINK opens a link itself, unless O_NOFOLLOW is added.
 */
#define O_HANDLE (O_EVTONLY | O_SYMLINK | O_NONBLOCK | O_NOCTTY)
#define O_THROUGH O_SEARCH

/* POLLHUP comes once either way is shut, and in place of POLLOUT. */
#define POLL_CLOSED 0

/* With "+", some releases of find run one command for several folders. */
#define EXECDIR_END ";"

#define USABLE_ACLS "ACLs that this Mac enforces"
#define LET_THROUGH "chmod +a '%s allow search' %s"

#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec

extern char **environ;
