#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "runner/store.h"

static int
put_file(int store, const char *path, const char *text)
{
	AUTO_FREE char *old = read_beneath(store, path, strlen(text), NULL);

	if (old != NULL && equal(old, text))
		return 0;

	AUTO_FREE char *parent = path_parent(path);
	AUTO_CLOSE int folder = make_beneath(store, parent, S_IRWXU);

	return folder == -1 ? -1
			    : replace_file(folder, path_name(path), text,
				  strlen(text), S_IRUSR | S_IWUSR);
}

static int
take_step(int store, const struct step *step)
{
	if (step->kind == STORE_FILE)
		return put_file(store, step->path, step->value);

	AUTO_CLOSE int folder = make_beneath(store, step->path, S_IRWXU);

	return folder == -1 ? -1 : 0;
}

void
store_prepare(const struct request *request)
{
	const char *path = request->settings[SET_STORE];

	umask(S_IRWXG | S_IRWXO);

	AUTO_CLOSE int store = make_folders(path, S_IRWXU) == 0
	    ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
	    : -1;

	if (store == -1)
		die_errno("%s", path);
	for (size_t i = 0; i < request->store.count; i++)
		if (take_step(store, &request->store.items[i]) == -1)
			die_errno("remove what is in the way of %s/%s", path,
			    request->store.items[i].path);
}
