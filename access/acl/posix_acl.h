/* POSIX ACLs as plain data: adding our entries, and taking them out again. */
#pragma once

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#define ACL_ENTRIES_MAX 128
/* What we may add: the runner, its group, its person, and a mask. */
#define ACL_ENTRIES_OURS 4

enum {
	PERM_X = 1,
	PERM_W = 2,
	PERM_R = 4,
	PERM_RX = 5,
	PERM_RWX = 7
};

/* In the kernel's order. */
enum tag {
	TAG_OWNER,
	TAG_USER,
	TAG_OWNING_GROUP,
	TAG_GROUP,
	TAG_MASK,
	TAG_OTHER,
	TAGS
};

struct entry {
	uint8_t tag;
	uint8_t perms;
	uint32_t id; /* 0 unless it is a TAG_USER or TAG_GROUP */
};

/* Sorted. A default ACL that is absent has no entries. */
struct acl {
	size_t count;
	struct entry entries[ACL_ENTRIES_MAX + ACL_ENTRIES_OURS];
};

/* Whose entries are ours. */
struct ids {
	uid_t person;
	uid_t runner;
	gid_t runner_group;
};

void acl_of_mode(struct acl *, mode_t);
void acl_put(struct acl *, enum tag, uint32_t id, unsigned perms);
/* -1 if there is no such entry. */
int acl_perms(const struct acl *, enum tag, uint32_t id);
bool acl_same(const struct acl *, const struct acl *);

/* What the kernel gives a user who owns nothing, and is in one group. */
unsigned acl_effective(const struct acl *, uid_t, gid_t);

/* All that the ACL gives to anyone but the owner. */
unsigned acl_others_perms(const struct acl *);

/* Sets a named entry, and widens the mask for it. Nobody else gains by that. */
void acl_give(struct acl *, enum tag, uint32_t id, unsigned perms);

/* Gives the runner's entries other ids. False if that changed nothing. */
bool acl_renumber(struct acl *, const struct ids *from, const struct ids *to);

/* Removes our entries, and nothing else. False if there were none. */
bool acl_drop_ours(struct acl *, const struct ids *);

/*
 * The ACL as it would be without us. This undoes acl_give() for all ordinary
 * ACLs; for the others, the caller has to keep the original.
 */
void acl_strip(struct acl *, const struct ids *);
void acl_strip_default(struct acl *, const struct ids *);
