/* One side of a connection through the proxy, and what it has sent. */
#pragma once

#include "network/dial.h"

#define NO_PEER          \
	{                \
		.fd = -1 \
	}

/* Holds no memory while it is empty, so an idle connection costs little. */
struct buffer {
	char *data;
	size_t start, end;
};

struct peer {
	int fd;
	struct dial *tls; /* if set, the bytes go through it */
	struct buffer input;
	bool readable; /* there may be more, whatever poll(2) says */
	bool blocked;  /* it takes no more until poll(2) says so */
	bool ended;    /* it sends no more */
	bool shut;     /* we send no more */
	bool broken;   /* it is gone, or has failed */
};

size_t buffer_length(const struct buffer *);
/* The buffer must be empty, and takes over the text. */
void buffer_set(struct buffer *, char *text);
void buffer_drop(struct buffer *, size_t count);
void buffer_clear(struct buffer *);

/* Adds to the input, up to HEAD_MAX. False if nothing happened. */
bool peer_read(struct peer *);
/* Sends from the buffer, and gives the count. A broken peer swallows all. */
size_t peer_write(struct peer *, struct buffer *, uint64_t limit);
void peer_shut(struct peer *);
void peer_close(struct peer *);

/*
 * Fills in one entry or none, and may bring the deadline forward. `wanted' says
 * whether the caller can use more input now.
 */
size_t peer_watch(
    const struct peer *, bool wanted, struct pollfd *, int64_t *deadline);
void peer_notice(struct peer *, const struct pollfd *, size_t count);
