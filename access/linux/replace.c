#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "access/handle.h"
#include "access/replace.h"
#include "base/file.h"
#include "base/table.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table current_folders;

int
lease_take(int fd)
{
	return fcntl(fd, F_SETLEASE, F_WRLCK);
}

bool
lease_intact(int fd)
{
	return fcntl(fd, F_GETLEASE) == F_WRLCK;
}

/* A broken lease would send SIGIO, which kills; SIGURG is ignored. */
bool
has_writer(int handle)
{
	AUTO_CLOSE int fd = handle_open(handle, O_RDONLY);

	return fd != -1 && fcntl(fd, F_SETSIG, SIGURG) == 0 &&
	    fcntl(fd, F_SETLEASE, F_RDLCK) == -1 && errno == EAGAIN;
}

/* Holes stay holes: a sparse image must not fill the disk. */
static int
copy_extents(int from, int to)
{
	off_t at = 0, end;

	while ((at = lseek(from, at, SEEK_DATA)) != -1) {
		if ((end = lseek(from, at, SEEK_HOLE)) == -1 ||
		    lseek(to, at, SEEK_SET) == -1)
			return -1;
		while (at < end)
			if (sendfile(to, from, &at, (size_t)(end - at)) <= 0)
				return -1;
	}
	if (errno != ENXIO || (end = lseek(from, 0, SEEK_END)) == -1)
		return -1;
	return lseek(to, 0, SEEK_CUR) == end ? 0 : ftruncate(to, end);
}

/* Most files are small, and take two calls this way rather than eight. */
static int
copy_data(int from, int to)
{
	char head[16384];
	const ssize_t got = pread(from, head, sizeof(head), 0);
	struct stat st;

	if (got == -1 || fstat(from, &st) == -1)
		return -1;
	return got == st.st_size ? write_all(to, head, (size_t)got)
				 : copy_extents(from, to);
}

int
copy_content(int from, int to)
{
	if (ioctl(to, FICLONE, from) == 0)
		return 0;
	if (copy_data(from, to) == -1)
		return -1;
	/* Then the journal commits the data before the rename that follows. */
	return sync_file_range(to, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void
look(void)
{
	AUTO_CLOSE int proc = open("/proc", O_RDONLY | O_CLOEXEC);
	AUTO_STRINGS struct strings pids = { 0 };
	struct stat st;

	table_set(&current_folders, "looked", 1);
	if (list_folder(proc, &pids) == -1)
		return;
	for (size_t i = 0; i < pids.count; i++) {
		AUTO_FREE char *link = format("%s/cwd", pids.items[i]);

		if (fstatat(proc, link, &st, 0) == 0) {
			AUTO_FREE char *key = file_number(&st);

			table_set(&current_folders, key, 1);
		}
	}
}

bool
folder_in_use(const struct stat *st)
{
	AUTO_FREE char *key = file_number(st);

	pthread_mutex_lock(&mutex);
	if (table_size(&current_folders) == 0)
		look();

	const bool used = table_get(&current_folders, key) != 0;

	pthread_mutex_unlock(&mutex);
	return used;
}

void
folders_look_again(void)
{
	table_free(&current_folders);
}

int
swap_names(int dir, const char *a, const char *b)
{
	return renameat2(dir, a, dir, b, RENAME_EXCHANGE);
}

int
move_name(int dir, const char *name, int to_dir, const char *to_name)
{
	return renameat2(dir, name, to_dir, to_name, RENAME_NOREPLACE);
}
