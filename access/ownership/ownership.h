/* Making the runner's files yours, in place. All of this is safe in threads. */
#pragma once

#include "access/walk/node.h"
#include "base/text.h"

/* NULL if this host can do it. Otherwise a sentence that says why not. */
const char *ownership_obstacle(void);

/* The file keeps its inode, and loses setuid and setgid. -1 with errno. */
int ownership_take(const struct node *);
/*
 * The same for several files in a folder, where asking once for all is faster.
 * It may leave any of them as they are.
 */
void ownership_take_many(const struct node *folder, const struct strings *);
/* The other way, to hold a file or give it back to a session. Linux only. */
int ownership_give(const struct node *);
/* Ends the helper, if these have started one. */
void ownership_end(void);

/*
 * The last resort: has `as_root' run stock programs that give the runner's
 * files below a path to these ids.
 */
bool ownership_by_root(
    const char *path, uid_t, gid_t, bool (*as_root)(const char *const *));
