/*
 * What our processes say to each other over Unix stream sockets: a kind, some
 * words, and at most one descriptor.
 */
#pragma once

#include "base/text.h"

#define AUTO_MESSAGE __attribute__((cleanup(message_free)))
#define NO_MESSAGE       \
	{                \
		.fd = -1 \
	}

/* The most that one message may hold, towards the runner and from it. */
#define REQUEST_MAX ((size_t)64 << 20)
#define REPLY_MAX ((size_t)64 << 10)

enum message_kind {
	MSG_REQUEST, /* one list of a struct request */
	MSG_ANSWER,  /* errno, or 0; to the message before */

	/* From the launcher. */
	MSG_PIN,    /* for each: enum pin, path, and how a stand-in starts */
	MSG_MOUNT,  /* see channel/pin.h */
	MSG_STORE,  /* path and text, as for STORE_FILE */
	MSG_START,  /* start the program; to init, as MSG_CONTINUE */
	MSG_SIGNAL, /* number: for the program */

	/* The runner RPC, about a file: see access/ownership/rpc.h. */
	MSG_SHARE,     /* let you edit it, unless it is private */
	MSG_OPEN,      /* let you edit it, or empty it, even if it is private */
	MSG_READ,      /* answer with a descriptor; EBUSY if it has a writer */
	MSG_PRIVATE,   /* close it to everyone else */
	MSG_WITHHOLD,  /* the same by its ACL, keeping the mode that git sees */
	MSG_READ_ONLY, /* let you read it, and no more */
	MSG_KEEP,      /* folder and name: copy it into that stand-in */
	MSG_DISCARD,   /* the same with no file: empty that stand-in */
	MSG_REGROUP,   /* give it the runner's own group */
	MSG_HAND_DOWN, /* an enum access, for what is made in this folder */

	/* To libexec/chown, with a file, or with a folder and names in it. */
	MSG_TAKE, /* make it yours */
	MSG_GIVE, /* make it the runner's */

	/* From the session helper. */
	MSG_CHMOD,  /* mode, and a file of yours */
	MSG_UTIMES, /* two times, as seconds and nanoseconds, and a file */

	/* Between the session helper and init. */
	MSG_INSIDE,   /* init runs: its mount namespace, if it is confined */
	MSG_CALLS,    /* the descriptor on which relayed calls arrive */
	MSG_STOPPED,  /* signal: it stopped the program */
	MSG_CONTINUE, /* 1 to take the terminal first, or 0 */

	/* To and from the proxy: see network/control.h. */
	MSG_NETWORK,  /* a socket to it, on its way to the helper or to init */
	MSG_SETTINGS, /* one word for each enum proxy_setting */
	MSG_ALLOW,    /* all the rules */
	MSG_LISTEN,   /* port, and its listener */
	MSG_DIAL,     /* port; in reply, a socket to it if it is open */
	MSG_REFUSED,  /* host:port, and the address if that was the reason */
	MSG_FORWARD,  /* port to listen on inside; in reply, an errno */

	MSG_ERRANDS, /* the socket on which they arrive, from init on to the
			monitor */
	MSG_ERRAND,  /* see channel/errand.h */

	/* From claude-safe-allow to the monitor. */
	MSG_WIDEN,  /* an option and its value; in reply, "done" and a text */
	MSG_NARROW, /* the same, to take it back */
	MSG_RECALL, /* in reply, each refusal and the rule that would lift it */

	/* From the launcher to the helper, before the start. */
	MSG_TRANSCRIPT,	  /* a path in the store, and a file to copy there */
	MSG_CONVERSATION, /* a home, and a socket; on that, at the end, an id */

	MSG_KINDS
};

struct message {
	enum message_kind kind;
	struct strings words;
	int fd;
};

/* `words' may be NULL and `fd' -1. The descriptor stays open. */
int message_send(
    int socket, enum message_kind, const char *const *words, int fd);
int message_send_number(int socket, enum message_kind, uint64_t, int fd);

/*
 * Frees what the message held, and waits for the next. Returns 1, or 0 at the
 * end of the stream, or -1 with errno. A message that is malformed, too long or
 * left half sent gives EPROTO.
 */
int message_receive(int socket, struct message *, size_t limit);
/* Waits for a MSG_ANSWER, and gives its errno. `fd' may be NULL. */
int message_answer(int socket, int *fd);

bool message_number(
    const struct message *, size_t word, uint64_t max, uint64_t *);
void message_free(struct message *);
