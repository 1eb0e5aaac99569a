#include <sys/file.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/state.h"
#include "base/user.h"
#include "channel/errand.h"
#include "git/config.h"
#include "policy/project_state.h"
#include "runner/errand/errand.h"
#include "runner/errand/mirror.h"
#include "runner/errand/settings.h"

#define UNUSED_DAYS 90

static const char *
setting_of(const struct remote *remote, const char *name)
{
	AUTO_FREE char *key = format("remote.%s.%s", remote->name, name);
	const char *value = git_config_last(remote->settings, key);

	return value != NULL ? value : "";
}

/* With several, git fetches from the first. */
static const char *
first_url(const struct remote *remote)
{
	AUTO_FREE char *key = format("remote.%s.url", remote->name);
	size_t i = 0;

	while (!equal(remote->settings->items[i], key))
		i += 2;
	return remote->settings->items[i + 1];
}

static size_t
count_of(const struct remote *remote, const char *name)
{
	AUTO_FREE char *key = format("remote.%s.%s", remote->name, name);
	size_t count = 0;

	for (size_t i = 0; i < remote->settings->count; i += 2)
		count += equal(remote->settings->items[i], key);
	return count;
}

/*
 * git push would apply pushInsteadOf by itself, and so write to another
 * repository than the one whose default branch we have asked for.
 */
static char *
push_url(const struct remote *remote)
{
	const struct strings *pairs = remote->settings;
	const size_t pushurls = count_of(remote, "pushurl");
	const char *url = setting_of(remote, pushurls > 0 ? "pushurl" : "url");
	char *result = xstrdup(url);
	size_t longest = 0;

	if ((pushurls > 0 ? pushurls : count_of(remote, "url")) > 1)
		fail(
		    "the launcher does not push to a remote with several URLs");
	for (size_t i = 0; i < pairs->count && pushurls == 0; i += 2) {
		const char *key = pairs->items[i], *start = pairs->items[i + 1];

		if (!words_match(WORDS("url.*.pushinsteadof"), key) ||
		    after(url, start) == NULL || strlen(start) <= longest)
			continue;
		key += strlen("url.");
		longest = strlen(start);
		free(result);
		result = format("%.*s%s", (int)(strrchr(key, '.') - key), key,
		    url + longest);
	}
	return result;
}

/* The session's URLs are only compared, so that it is not misled about them. */
struct remote
remote_find(
    const struct strings *settings, const struct errand_request *request)
{
	struct remote remote = { request->arguments[0], NULL, settings };
	const char *url = setting_of(&remote, "url");
	const char *pushurl = setting_of(&remote, "pushurl");

	if (*url == '\0' || !equal(url, request->arguments[1]) ||
	    !equal(pushurl, request->arguments[2]))
		refuse(
		    "the launcher helps only with remotes as the user's own config of this repository has them; reach any other by its URL");
	remote.url = request->errand == ERRAND_PUSH ? push_url(&remote)
						    : first_url(&remote);
	return remote;
}

/* Returns what git has printed. */
static char *
git(const char *const *argv, const char *failure)
{
	char *said;

	if (run_yours(argv, NULL, &said, NULL) != 0)
		fail_with(failure, said);
	return said;
}

static void
remove_unused(int mirrors)
{
	AUTO_STRINGS struct strings names = { 0 };
	struct stat st;

	if (list_folder(mirrors, &names) == -1)
		return;
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path =
		    format("%s/" MIRRORS "/%s", you()->state, names.items[i]);

		if (lstat(path, &st) == 0 &&
		    time_now().tv_sec - st.st_mtime >
			(time_t)UNUSED_DAYS * 86400)
			run(WORDS("rm", "-rf", "--", path),
			    &(struct run_options){ .no_input = true });
	}
}

/* Each project has its own, since a mirror also holds what its sessions pushed.
 */
static int
enter_mirror(const struct remote *remote)
{
	AUTO_FREE char *name = format(MIRROR_PREFIX "%016" PRIx64,
	    hash_text(env(GIVEN_REPOSITORY)), hash_text(remote->url));
	AUTO_FREE char *path = format("%s/" MIRRORS "/%s", you()->state, name);
	AUTO_CLOSE int mirrors = make_beneath(state_folder(), MIRRORS, 0700);
	const int fd = mirrors != -1 ? make_beneath(mirrors, name, 0700) : -1;

	if (fd == -1 || flock(fd, LOCK_EX) == -1 || futimens(fd, NULL) == -1 ||
	    fchdir(fd) == -1)
		fail("cannot make a mirror of the remote: %s", strerror(errno));
	remove_unused(mirrors);
	set_variable("GIT_DIR", path);
	return fd;
}

/* Besides branches and tags, it has whatever your config fetches. */
static void
add_refspecs(const struct remote *remote, struct strings *argv)
{
	AUTO_FREE char *key = format("remote.%s.fetch", remote->name);
	const struct strings *pairs = remote->settings;

	strings_add_all(argv,
	    WORDS("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"));
	for (size_t i = 0; i < pairs->count; i += 2) {
		const char *spec =
		    pairs->items[i + 1] + (*pairs->items[i + 1] == '+');
		AUTO_FREE char *source = xstrndup(spec, strcspn(spec, ":"));

		if (equal(pairs->items[i], key) &&
		    after(source, "refs/") != NULL &&
		    !words_match(WORDS("refs/heads/*", "refs/tags/*"), source))
			strings_addf(argv, "+%s:%s", source, source);
	}
}

void
mirror_update(const struct remote *remote)
{
	AUTO_CLOSE int lock = enter_mirror(remote);
	const char *hash =
	    git_config_last(remote->settings, "extensions.objectformat");
	AUTO_STRINGS struct strings argv = { 0 };

	set_variable("GIT_DEFAULT_HASH", hash != NULL ? hash : "sha1");
	/* A new mirror's HEAD must lead nowhere, until the remote has said
	 * where. */
	settings_export("init.defaultbranch", "claude-safe/unknown");
	free(git(WORDS("git", "init", "-q", "--bare", "--template="),
	    "cannot make a mirror of the remote"));
	strings_add_all(&argv,
	    WORDS("git", "fetch", "-q", "--prune", "--no-tags", "--",
		remote->url));
	add_refspecs(remote, &argv);
	free(git(strings_words(&argv),
	    "the user's git, which cannot prompt, did not fetch"));
}

/* A symbolic ref is listed as "ref: TARGET\tNAME". */
void
mirror_defaults(const struct remote *remote, struct strings *refs)
{
	AUTO_FREE char *text = git(WORDS("git", "ls-remote", "--symref", "--",
				       remote->url, "HEAD", "refs/heads/*"),
	    "the user's git cannot list the remote's branches");
	AUTO_STRINGS struct strings lines = { 0 };
	bool named = false;

	strings_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		char *name = strchr(lines.items[i], '\t');
		const char *target = after(lines.items[i], "ref: ");

		if (name == NULL || target == NULL)
			continue;
		*name++ = '\0';
		strings_add(refs, equal(name, "HEAD") ? target : name);
		if (!equal(name, "HEAD"))
			continue;
		free(git(WORDS("git", "symbolic-ref", "--", "HEAD", target),
		    "the remote's default branch has a bad name"));
		named = true;
	}
	/* An empty remote names none, and may make the first push its default.
	 */
	if (!named)
		strings_add_all(
		    refs, WORDS("refs/heads/main", "refs/heads/master"));
}

int
mirror_serve(const char *command)
{
	AUTO_FREE char *program = your_program("git");
	AUTO_CLOSE int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

	if (socket == -1)
		fail("dup: %s", strerror(errno));
	reply(OUTCOME_YES, "");
	return run(WORDS(program, command, "."),
	    &(struct run_options){ .output = socket });
}

/* Each look at the remote may cost you a touch of a key, so HEAD is asked once.
 */
static bool
has_head(void)
{
	AUTO_FREE char *said = NULL;

	return run_yours(WORDS("git", "rev-parse", "-q", "--verify", "HEAD"),
		   NULL, &said, NULL) == 0;
}

int
errand_fetch(const struct errand_request *request)
{
	AUTO_STRINGS struct strings settings = settings_load(),
				    defaults = { 0 };
	const struct remote remote = remote_find(&settings, request);

	if (request->only_asks) {
		reply(OUTCOME_YES, "");
		return 0;
	}
	note_use(ERRAND_FETCH, remote.name);
	mirror_update(&remote);
	if (!has_head())
		mirror_defaults(&remote, &defaults);
	settings_export("uploadpack.allowfilter", "true");
	set_variable("GIT_PROTOCOL", "version=2");
	return mirror_serve("upload-pack");
}
