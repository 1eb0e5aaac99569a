#include <fcntl.h>

#include "base/file.h"
#include "base/json.h"
#include "base/overlay.h"
#include "base/path.h"
#include "channel/conversation.h"
#include "runner/helper/conversation.h"

#define CONFIG_MAX ((size_t)64 << 20)

void
conversation_watch(struct conversation *conversation, struct message *message)
{
	if (message->words.count == 1 && conversation->home == NULL)
		*conversation =
		    (struct conversation){ xstrdup(*message->words.items),
			    steal_fd(&message->fd), time_now() };
}

/* A session in which nothing was said has an id, but no transcript. */
static bool
was_saved(int home, const char *id, struct timespec since)
{
	AUTO_CLOSE int top =
	    open_beneath(home, TRANSCRIPTS, O_RDONLY | O_DIRECTORY);
	AUTO_STRINGS struct strings folders = { 0 };
	struct stat st;

	if (top == -1 || list_folder(top, &folders) == -1)
		return false;
	for (size_t i = 0; i < folders.count; i++) {
		AUTO_FREE char *path =
		    format("%s/%s" TRANSCRIPT_SUFFIX, folders.items[i], id);
		AUTO_CLOSE int file =
		    open_beneath(top, path, O_RDONLY | O_NONBLOCK);

		if (file != -1 && fstat(file, &st) == 0 &&
		    is_later(st.st_mtim, since))
			return true;
	}
	return false;
}

/* As it exits, Claude notes the id in its config, under its folder. */
void
conversation_report(
    const struct conversation *conversation, const struct request *request)
{
	if (conversation->home == NULL)
		return;

	AUTO_CLOSE int store = open(
	    request->settings[SET_STORE], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	AUTO_CLOSE int home =
	    open_beneath(store, conversation->home, O_RDONLY | O_DIRECTORY);
	AUTO_FREE char *text =
	    read_beneath(home, ".claude.json", CONFIG_MAX, NULL);
	json_auto_t *folders = member_value(member_text(text, "projects"));
	const char *folder;
	json_t *entry;

	json_object_foreach(folders, folder, entry) {
		const char *id = json_text_at(entry, "lastSessionId");

		if (words_match(WORDS(ID_PATTERN), id) &&
		    was_saved(home, id, conversation->began)) {
			/* If the launcher is gone, nobody needs the hint. */
			(void)message_send(conversation->socket,
			    MSG_CONVERSATION, WORDS(id), -1);
			return;
		}
	}
}
