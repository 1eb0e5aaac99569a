#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/overlay.h"
#include "base/path.h"
#include "base/say.h"
#include "base/state.h"
#include "channel/conversation.h"
#include "channel/message.h"
#include "policy/project_state.h"
#include "runner/launcher/move_in.h"
#include "runner/plan/claude/arguments.h"
#include "runner/plan/claude/files.h"
#include "runner/plan/expose.h"

/* Claude cuts a longer name here, and adds a hash. */
#define FOLDER_NAME_MAX 200
#define LINES_SEARCHED 50

/* Claude puts a dash for each UTF-16 unit that is no ASCII letter or digit. */
static char *
folder_pattern(const char *folder)
{
	char *name = xstrdup(folder);
	size_t length = 0;

	for (const unsigned char *at = (const unsigned char *)folder;
	     *at != '\0'; at++) {
		if (*at >= 0xf0 && at[1] != '\0' && (at[1] & 0xc0) == 0x80)
			name[length++] = '-';
		if ((*at & 0xc0) != 0x80)
			name[length++] =
			    (char)(*at < 0x80 && isalnum(*at) ? *at : '-');
	}
	name[length] = '\0';
	if (length > FOLDER_NAME_MAX) {
		name[FOLDER_NAME_MAX] = '*';
		name[FOLDER_NAME_MAX + 1] = '\0';
	}
	return name;
}

/* Other folders can have the same name there, as a/b and a-b do. */
static bool
began_in(const char *path, const char *folder)
{
	FILE *file = fopen(path, "re");
	AUTO_FREE char *line = NULL;
	json_auto_t *began = NULL;
	size_t room = 0;

	if (file == NULL)
		return false;
	for (unsigned i = 0; i < LINES_SEARCHED && began == NULL &&
	     getline(&line, &room, file) != -1;
	     i++)
		began = member_value(member_text(line, "cwd"));
	fclose(file);
	return json_is_string(began) && equal(json_string_value(began), folder);
}

static void
find_transcripts(
    const struct plan *plan, const char *folder, struct strings *paths)
{
	AUTO_FREE char *named = claude_path("projects");
	AUTO_FREE char *name = folder_pattern(folder);
	AUTO_FREE char *pattern = path_join(name, ID_PATTERN TRANSCRIPT_SUFFIX);
	AUTO_TRAIL struct trail trail = { 0 };

	if (trail_follow(&trail, plan, named) && !trail.planted)
		find_below(paths, trail.real, pattern);
}

struct survey {
	const char *folder;
	const char *wanted; /* the file that --resume names, or NULL */
	json_t *answers;
	json_t *open; /* the sizes of the files to ask about, by path */
	bool needed;  /* this launch may want one of those */
};

static void
consider(struct plan *plan, struct survey *survey, const char *path)
{
	const json_t *answer =
	    json_object_get(survey->answers, path_name(path));
	const bool named =
	    survey->wanted != NULL && equal(path_name(path), survey->wanted);
	struct stat st;

	if (lstat(path, &st) == -1 || !S_ISREG(st.st_mode) || !is_utf8(path))
		return;

	const bool answered = answer != NULL &&
	    json_integer_value(json_object_get(answer, "size")) == st.st_size;

	if (answered && json_is_true(json_object_get(answer, "copy")))
		strings_add(&plan->conversations, path);
	else if ((!answered || named) && began_in(path, survey->folder)) {
		json_put(survey->open, path, json_integer(st.st_size));
		survey->needed |= named || survey->wanted == NULL;
	}
}

/* Your answers are by folder and file. Each holds for the size that you saw. */
static void
remember(struct plan *plan, const char *key, json_t *sizes, bool copy)
{
	AUTO_CLOSE int lock = state_lock(CONVERSATIONS_STATE);
	json_auto_t *state = state_load(CONVERSATIONS_STATE);
	json_t *answers =
	    json_object_at(json_object_at(state, CONVERSATIONS_MEMBER), key);
	const char *path;
	json_t *size;

	json_object_foreach(sizes, path, size) {
		json_put(answers, path_name(path),
		    json_pack("{sOsb}", "size", size, "copy", copy));
		if (copy)
			strings_add(&plan->conversations, path);
	}
	state_save(CONVERSATIONS_STATE, state);
}

static void
ask(struct plan *plan, const char *key, json_t *sizes)
{
	const size_t count = json_object_size(sizes);

	say("plain claude has %zu conversation%s in this folder that sessions lack; "
	    "a conversation may hold secrets, such as a file that Claude read",
	    count, plural(count));
	if (can_ask())
		remember(plan, key, sizes,
		    confirm(false, "Give this project's sessions a copy?"));
	else
		say("to give them a copy, run claude-safe --resume on a terminal");
}

/* The transcript that --resume names by its id, or NULL. */
static char *
named_transcript(const struct options *options)
{
	AUTO_STRINGS struct strings values = { 0 };

	arguments_values(options, WORDS("--resume", "-r"), &values);
	return values.count > 0 && words_match(WORDS(ID_PATTERN), *values.items)
	    ? format("%s" TRANSCRIPT_SUFFIX, *values.items)
	    : NULL;
}

void
move_in_choose(struct plan *plan)
{
	if (plan->project == NULL ||
	    !arguments_have(&plan->options,
		WORDS("--resume", "-r", "--continue", "-c", "-pc", "-cp")))
		return;

	const char *folder = plan->request.settings[SET_FOLDER];
	AUTO_FREE char *key = encode_bytes(folder);
	AUTO_FREE char *wanted = named_transcript(&plan->options);
	AUTO_STRINGS struct strings paths = { 0 };
	json_auto_t *state = state_load(CONVERSATIONS_STATE);
	json_auto_t *open = json_object();
	struct survey survey = { folder, wanted,
		json_object_get(
		    json_object_get(state, CONVERSATIONS_MEMBER), key),
		open, false };

	find_transcripts(plan, folder, &paths);
	for (size_t i = 0; i < paths.count; i++)
		consider(plan, &survey, paths.items[i]);
	if (survey.needed)
		ask(plan, key, open);
}

int
move_in_send(const struct plan *plan, int channel)
{
	for (size_t i = 0; i < plan->conversations.count; i++) {
		const char *path = plan->conversations.items[i];
		AUTO_FREE char *folder = path_parent(path);
		AUTO_FREE char *copy = format("%s/" TRANSCRIPTS "/%s/%s",
		    plan->home, path_name(folder), path_name(path));
		AUTO_CLOSE int file =
		    open_beneath(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);

		if (file == -1)
			warning_errno("cannot copy %s", path);
		else if (message_send(
			     channel, MSG_TRANSCRIPT, WORDS(copy), file) == -1)
			return -1;
	}
	return 0;
}
