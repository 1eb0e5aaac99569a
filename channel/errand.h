/*
 * An errand is one narrow thing that a session has done for it, as you, with
 * keys that stay outside. The session connects to a socket and sends one
 * MSG_ERRAND, whose first word is the request. The reply has an outcome and a
 * text. After a yes to a fetch, a push or a paste, raw bytes follow.
 */
#pragma once

/* In a session, this has the socket's path. */
#define ERRAND_VARIABLE "CLAUDE_SAFE_ERRANDS"
/* The most that a request or a reply may hold. */
#define ERRAND_MAX ((size_t)1 << 20)

/* These three come with a remote's name, its url and its pushurl, or "". */
#define ASK_REMOTE "remote" /* only whether a fetch would be tried */
#define ASK_FETCH "fetch"
#define ASK_PUSH "push"
#define ASK_SIGN "sign" /* with a commit; the reply's text is the signature */
#define ASK_PEEK "peek" /* only whether the clipboard has an image */
#define ASK_PASTE "paste"

/* The name of your key, for the session's git. No file has it. */
#define YOUR_KEY "/dev/null/yours"

#define OUTCOME_YES "yes"
#define OUTCOME_NO "no" /* you have not allowed that */
#define OUTCOME_FAILED "failed"

/* Among the helpers: the shims that are on a session's PATH, and those for git.
 */
#define SHIM_FOLDER "claude-safe-shims"
#define GIT_SHIM_FOLDER "git"
