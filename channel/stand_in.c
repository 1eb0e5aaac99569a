#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "channel/stand_in.h"

static const char *const example_words[] = { "example", "sample", "template",
	"dist" };

char *
stand_in_name(const char *path)
{
	return format("%016" PRIx64, hash_text(path));
}

/* A session may have taken its own rights away with chmod. */
int
stand_in_open(int folder, const char *name)
{
	const int flags =
	    O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	const mode_t mode = S_IRUSR | S_IWUSR;
	const int fd = openat(folder, name, flags, mode);

	if (fd != -1 || fchmodat(folder, name, mode, AT_SYMLINK_NOFOLLOW) == -1)
		return fd;
	return openat(folder, name, flags, mode);
}

int
stand_in_write(int folder, const char *name, const char *data, size_t length)
{
	AUTO_FREE char *start = format(STAND_IN_START, name);
	AUTO_CLOSE int fd = stand_in_open(folder, name);

	if (fd == -1 || (unlinkat(folder, start, 0) == -1 && errno != ENOENT) ||
	    write_all(fd, data, length) == -1)
		return -1;
	return ftruncate(fd, (off_t)length);
}

bool
is_env_file(const char *name)
{
	return words_match(WORDS("*.env", ".env[._-]*"), name);
}

/* As in .env.example, config.example.json and wp-config-sample.php. */
static void
add_names(struct strings *names, const char *name)
{
	const char *dot = strrchr(name, '.');
	const int stem = dot != NULL ? (int)(dot - name) : 0;

	for (size_t i = 0; i < COUNT(example_words); i++) {
		const char *word = example_words[i];

		strings_addf(names, "%s.%s", name, word);
		if (dot == NULL)
			continue;
		strings_addf(names, "%.*s%s%s%s", stem, name,
		    stem > 0 ? "." : "", word, dot);
		strings_addf(names, "%.*s-%s%s", stem > 0 ? stem : INT_MAX,
		    name, word, stem > 0 ? dot : "");
	}
}

char *
example_for(const char *path)
{
	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = open_beneath(AT_FDCWD, parent, O_THROUGH);
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	add_names(&names, path_name(path));
	if (is_env_file(path_name(path)))
		add_names(&names, ".env");
	for (size_t i = 0; folder != -1 && i < names.count; i++)
		if (fstatat(folder, names.items[i], &st, AT_SYMLINK_NOFOLLOW) ==
			0 &&
		    S_ISREG(st.st_mode))
			return path_join(parent, names.items[i]);
	return NULL;
}
