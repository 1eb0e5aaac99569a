/*
 * Claude needs its login; nothing that it starts does. So no path in the view
 * leads there: Claude gets a descriptor of the folder, which it does not pass
 * on, and libexec/private.so keeps other processes from reaching into Claude.
 */
#pragma once

/* The folder is mounted here until init has opened it, and is then masked. */
#define LOGIN_MOUNT "/.login"
#define LOGIN_LIBRARY "/.private.so"

/*
 * A shell script can name only descriptors 0 to 9, so no wrapper reuses this.
 */
#define LOGIN_FD 13
#define LOGIN_PATH "/proc/self/fd/13"
/* A pipe that holds CLAUDE_CODE_OAUTH_TOKEN until Claude has read it. */
#define TOKEN_FD 14
