/*
 * Claude needs its login; nothing that it starts does. So no path in the view
 * leads there: Claude gets a descriptor of the folder, which it does not pass
 * on, and libexec/private.so keeps other processes from reaching into Claude.
 */
#pragma once

/* Where the folder is until init has opened it. Then it is masked. */
#define LOGIN_MOUNT "/.login"
#define LOGIN_LIBRARY "/.private.so"

/* Above the numbers that a wrapper script can name. */
#define LOGIN_FD 13
#define LOGIN_PATH "/proc/self/fd/13"
/* A pipe, which is empty once Claude has read CLAUDE_CODE_OAUTH_TOKEN's value.
 */
#define TOKEN_FD 14
