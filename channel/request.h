/*
 * One session, as data. The launcher makes it, and prints it or sends it to
 * the session helper, which passes it to init. All of it but the token is
 * visible inside.
 */
#pragma once

#include <sys/resource.h>

#include "base/text.h"

/* The folder of the store that holds the files which you give to sessions. */
#define GIVEN_FOLDER "given"

/* Only this session's profile allows the Mach name that ends in its mark. */
#define SEATBELT_MARK "claude-safe.session."

enum setting {
	SET_FOLDER,    /* where the program starts */
	SET_STORE,     /* the folder that holds the runner's homes */
	SET_LINK_LIST, /* see runner/plan/home_links.h */
	SET_UMASK,
	SET_PERSON,  /* your uid; set if the session runs as the runner */
	SET_CONFINE, /* set if there is a view */
	SET_NESTING, /* set if a sandbox is to start inside it */
	SET_LIMITS,  /* each resource's soft and hard limit */
	SET_NETWORK, /* set if the proxy is the only way out */
	SET_FORWARD, /* ports, with commas */
	SET_IMAGE,   /* set if the system is an environment's */
	SET_ROOT,    /* a user namespace to be root in, for its root shell */
	SET_LOGIN,   /* set if the program alone is to hold the login */
	SET_TOKEN,   /* a token for the program alone: see channel/login.h */
	SET_ERRANDS, /* where init is to listen for them */
	SET_DEBUG,
	/* Only where there are no namespaces. */
	SET_SCRATCH,	 /* the session's temporary folder */
	SET_SHARED_PORT, /* the proxy's, on the host's loopback */
	SET_PROFILE,	 /* for Seatbelt */
	SETTINGS
};

/* A step in building the view. Later steps lie over earlier ones. */
enum view_kind {
	VIEW_READ,    /* the host's `value' at `path', read-only */
	VIEW_WRITE,   /* the same, writable */
	VIEW_LINK,    /* a symbolic link to `value' */
	VIEW_DATA,    /* a read-only file that holds `value' */
	VIEW_EMPTY,   /* a read-only folder that holds only later steps */
	VIEW_SCRATCH, /* a private, writable folder */
	VIEW_SPECIAL, /* the host's device or socket `value' at `path' */
	VIEW_KINDS
};

/* What the runner puts in its store first. `path' is relative to the store. */
enum store_kind {
	STORE_FOLDER,
	STORE_FILE,  /* replaced by `value' */
	STORE_LINK,  /* a symbolic link to `value'; or none, if that is empty */
	STORE_JSON,  /* an object, with the members of `value' laid over it */
	STORE_LOGIN, /* an object that shares its key with the file `value' */
	STORE_BYTES, /* replaced by the bytes that `value' has in hexadecimal */
	STORE_SECRET, /* a file, removed once no session has any */
	STORE_KINDS
};

struct step {
	unsigned kind;
	char *path;
	char *value;
};

struct steps {
	struct step *items;
	size_t count;
};

struct request {
	char *settings[SETTINGS]; /* NULL if unset */
	struct strings argv;
	struct strings environment;
	struct steps view;
	struct steps store;
	struct steps links;    /* in the store, for this session; of no kind */
	struct steps expected; /* inode numbers in the view; of no kind */
};

void request_set(struct request *, enum setting, const char *);
void request_set_number(struct request *, enum setting, uint64_t);
/* 0 if unset. */
uint64_t request_number(const struct request *, enum setting);

/* Decodes SET_LIMITS. */
void request_limits(const struct request *, struct rlimit[RLIM_NLIMITS]);

/* A NULL value removes the variable. */
void request_setenv(struct request *, const char *name, const char *value);
const char *request_getenv(const struct request *, const char *name);

/* A NULL value stands for the path. */
void steps_add(
    struct steps *, unsigned kind, const char *path, const char *value);

int request_send(int socket, const struct request *);
/* Dies if it does not arrive. */
void request_receive(int socket, struct request *);
