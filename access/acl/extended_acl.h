/*
 * The extended ACLs of macOS as plain data: adding our entries, and taking
 * them out again. The kernel reads entries in order, until the request is
 * allowed or part of it is denied. What is left goes by the mode.
 */
#pragma once

#include <stdint.h>

#include "access/acl/wish.h"

#define ACES_MAX 128

/* The kernel's numbers. On a folder: list, add file, search, add folder. */
enum {
	ACE_READ = 1 << 1,
	ACE_WRITE = 1 << 2,
	ACE_EXECUTE = 1 << 3,
	ACE_DELETE = 1 << 4,
	ACE_APPEND = 1 << 5,
	ACE_DELETE_CHILD = 1 << 6,
	ACE_READ_ATTRIBUTES = 1 << 7,
	ACE_WRITE_ATTRIBUTES = 1 << 8,
	ACE_READ_XATTRS = 1 << 9,
	ACE_WRITE_XATTRS = 1 << 10,
	ACE_READ_SECURITY = 1 << 11,
	ACE_WRITE_SECURITY = 1 << 12,
	ACE_CHANGE_OWNER = 1 << 13,
	ACE_SYNCHRONIZE = 1 << 20,
};

enum {
	ACE_ALLOW = 1,
	ACE_DENY = 2,
	ACE_KIND = 0xf,
	ACE_INHERITED = 1 << 4,
	ACE_TO_FILES = 1 << 5,
	ACE_TO_FOLDERS = 1 << 6,
	ACE_ONLY_INHERIT = 1 << 8,
};

struct uuid {
	unsigned char bytes[16];
};

/* Whoever owns the file at the time, and anyone at all. */
extern const struct uuid uuid_owner, uuid_everyone;

struct ace {
	struct uuid who;
	uint32_t flags, rights;
};

/* Laid out as struct kauth_acl is. */
struct aces {
	uint32_t count, flags;
	struct ace entries[ACES_MAX];
};

/* Whose entries are ours. */
struct uuids {
	struct uuid person, runner;
};

bool aces_same(const struct aces *, const struct aces *);

/* These are rights_entry() and its like: see rights.h. */
enum access aces_entry(const struct aces *, const struct uuids *);
enum access aces_inherit(const struct aces *, const struct uuids *);
bool aces_inherited(const struct aces *, const struct uuids *);
bool aces_sealed(const struct aces *, const struct uuids *);
bool aces_held(const struct aces *, const struct uuids *);
bool aces_private(const struct aces *, const struct uuids *, mode_t);
/* Entries for groups other than everyone are not counted. */
int aces_effective(
    const struct aces *, const struct uuid *who, mode_t, bool owner);

/*
 * Replaces our entries on a file of yours, and keeps the others in their order.
 * These three change nothing and give false if there is no room.
 */
bool aces_plan(struct aces *, const struct uuids *, mode_t, struct wish);
/* Replaces what a folder hands down of ours, and leaves its own rights. */
bool aces_hand_down(struct aces *, const struct uuids *, enum access);
/* On a file of the runner's: lets the person in, whatever else it says. */
bool aces_share(struct aces *, const struct uuids *, bool folder);
/*
 * On a file of the runner's: replaces all entries by one that bars the person.
 */
void aces_hold(struct aces *, const struct uuids *);
/* Drops every allow, whoever wrote it, so that a mode of 0 closes the file. */
void aces_shut(struct aces *);
/* On a file that was the runner's: drops what its folder did not hand down. */
void aces_weed(struct aces *, const struct uuids *, const struct aces *above);
