#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/run.h"
#include "base/say.h"
#include "sync/change.h"

bool
change_needed(const struct change *change)
{
	if (change->before == NULL || change->after == NULL)
		return change->before != change->after;
	return !equal(change->before, change->after);
}

void
change_check_writable(const struct change *change)
{
	if (change->before != NULL &&
	    ((change->mode & S_IWUSR) == 0 ||
		access(change->target, W_OK) == -1))
		die("%s is read-only, and was left alone; make it writable and run this again",
		    change->path);
}

/* The file has no name, since the text may hold keys. Children inherit it. */
static FILE *
file_holding(const char *text)
{
	FILE *file = tmpfile();

	if (file == NULL || fputs(text != NULL ? text : "", file) == EOF ||
	    fseek(file, 0, SEEK_SET) == -1 ||
	    fcntl(fileno(file), F_SETFD, 0) == -1)
		die_errno("cannot write a temporary file");
	return file;
}

void
change_print(const struct change *change)
{
	const struct run_options how = { .environment = WORDS(NULL) };
	FILE *old = file_holding(change->before);
	FILE *new = file_holding(change->after);
	AUTO_FREE char *old_name = format("/dev/fd/%d", fileno(old));
	AUTO_FREE char *new_name = format("/dev/fd/%d", fileno(new));
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_FREE char *output = NULL;

	if (capture(WORDS("diff", "-a", "-U0", old_name, new_name), &how,
		&output, NULL) > 1)
		die("diff failed on %s", change->path);
	fclose(old);
	fclose(new);
	strings_split(&lines, output, "\r\n");
	print("--- %s", change->before != NULL ? change->path : "/dev/null");
	print("+++ %s", change->after != NULL ? change->path : "/dev/null");
	/* The first two lines name the temporary files. */
	for (size_t i = 2; i < lines.count; i++)
		print("%s", lines.items[i]);
}

int
change_apply(const struct change *change)
{
	AUTO_FREE char *parent = path_parent(change->target);
	AUTO_CLOSE int dir = open_beneath(AT_FDCWD, parent, O_THROUGH);
	const char *name = path_name(change->target);

	if (dir == -1)
		return -1;
	if (change->after == NULL)
		return unlinkat(dir, name, 0);
	return replace_file(
	    dir, name, change->after, strlen(change->after), change->mode);
}

void
change_free(struct change *change)
{
	free(change->path);
	free(change->target);
	free(change->before);
	free(change->after);
}
