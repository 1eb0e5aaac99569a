#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "access/acl/rights.h"
#include "base/file.h"
#include "base/handle.h"
#include "base/replace.h"
#include "channel/message.h"
#include "channel/stand_in.h"
#include "runner/helper/rpc.h"

static int
open_to_read(int handle, mode_t mode, int *fd)
{
	const bool closed = (mode & S_IRUSR) == 0;

	if (closed && handle_chmod(handle, mode | S_IRUSR) == -1)
		return -1;
	*fd = handle_open(handle, O_RDONLY);
	if ((closed && handle_chmod(handle, mode) == -1) || *fd == -1)
		return -1;
	if (!has_writer(handle))
		return 0;
	errno = EBUSY;
	return -1;
}

/* The words are the folder of stand-ins, and a name there. */
static int
put_stand_in(const struct strings *words, const char *data, size_t length)
{
	AUTO_CLOSE int folder = words->count == 2
	    ? open(words->items[0], O_RDONLY | O_DIRECTORY | O_CLOEXEC)
	    : -1;

	return folder == -1
	    ? -1
	    : stand_in_write(folder, words->items[1], data, length);
}

static int
keep_as_stand_in(const struct message *request, int handle, mode_t mode)
{
	AUTO_CLOSE int file = -1;
	size_t length;

	if (open_to_read(handle, mode, &file) == -1 && errno != EBUSY)
		return -1;

	AUTO_FREE char *data = read_fd(file, STAND_IN_MAX, &length);

	return data == NULL ? -1 : put_stand_in(&request->words, data, length);
}

static int
change_rights(const struct message *request, int file, const struct stat *st)
{
	AUTO_FREE struct rights *rights = rights_read(file, st);
	uint64_t access;

	if (rights == NULL)
		return -1;
	if (request->kind == MSG_WITHHOLD)
		return rights_hold(rights);
	if (request->kind == MSG_READ_ONLY)
		return rights_stop_writes(rights);
	if (request->kind == MSG_HAND_DOWN &&
	    message_number(request, 0, ACCESS_WRITE, &access))
		return rights_hand_down(
		    rights, (enum access)access, &(struct originals){ 0 });
	if (request->kind == MSG_SHARE && rights_private(rights))
		return 0;
	return rights_share(rights, request->kind == MSG_OPEN);
}

static int
serve_file(const struct message *request, int file, int *answer)
{
	struct stat st;

	if (request->kind == MSG_REGROUP)
		return handle_chgrp(file, getgid());
	if (fstat(file, &st) == -1)
		return -1;
	if (st.st_uid != getuid() ||
	    !(S_ISREG(st.st_mode) || S_ISDIR(st.st_mode))) {
		errno = EPERM;
		return -1;
	}
	if (request->kind == MSG_READ)
		return open_to_read(file, st.st_mode & ALLPERMS, answer);
	if (request->kind == MSG_KEEP)
		return keep_as_stand_in(request, file, st.st_mode & ALLPERMS);
	if (request->kind == MSG_PRIVATE)
		return handle_chmod(file, st.st_mode & S_IRWXU);
	/* In a sticky folder you could not rename the runner's files. */
	if (request->kind == MSG_OPEN && (st.st_mode & S_ISVTX) != 0 &&
	    handle_chmod(file, st.st_mode & ALLPERMS & ~(mode_t)S_ISVTX) == -1)
		return -1;
	return change_rights(request, file, &st);
}

/* Its mode may keep even its owner from opening the file. */
static int
hold_by_name(int folder, const char *name)
{
	AUTO_FREE struct rights *rights = rights_read_at(folder, name);

	return rights == NULL ? -1 : rights_hold(rights);
}

/* A request is for its descriptor, or else for a name in that folder. */
static int
serve(const struct message *request, int *answer)
{
	if (request->kind == MSG_DISCARD)
		return put_stand_in(&request->words, "", 0);
	if (request->words.count == 0 || request->kind == MSG_HAND_DOWN ||
	    request->kind == MSG_KEEP)
		return serve_file(request, request->fd, answer);
	if (request->kind == MSG_OPEN)
		return rights_share_at(request->fd, request->words.items[0]);
	if (request->kind == MSG_WITHHOLD)
		return hold_by_name(request->fd, request->words.items[0]);

	AUTO_CLOSE int file =
	    openat(request->fd, request->words.items[0], O_HANDLE | O_CLOEXEC);

	return file == -1 ? -1 : serve_file(request, file, answer);
}

bool
rpc_serve(int socket)
{
	AUTO_MESSAGE struct message request = NO_MESSAGE;
	AUTO_CLOSE int fd = -1;

	if (message_receive(socket, &request, REPLY_MAX) != 1)
		return false;

	const int error = serve(&request, &fd) == -1 ? errno : 0;

	return message_send_number(socket, MSG_ANSWER, (uint64_t)error, fd) ==
	    0;
}
