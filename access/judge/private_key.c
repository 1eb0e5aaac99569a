#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/judge/private_key.h"
#include "base/text.h"

/* Room for a chain of certificates before the key. */
#define HEAD_SIZE 16384
/* No key of any kind fits in less. */
#define KEY_SIZE_MIN 32

/* Only at the start of a line, or source code that names one would match. */
static bool
has_line(const char *text, const char *start, const char *pattern)
{
	for (const char *at = text; (at = strstr(at, start)) != NULL; at++) {
		if (at > text && at[-1] != '\n' && at[-1] != '\r')
			continue;

		AUTO_FREE char *line = xstrndup(at, strcspn(at, "\r\n"));

		if (words_match(WORDS(pattern), line))
			return true;
	}
	return false;
}

enum key_place
key_in_text(const char *text)
{
	text = skip_bom(text);
	text += strspn(text, " \t\r\n");
	if (*text == '{' && strstr(text, "\"private_key\"") != NULL &&
	    strstr(text, "PRIVATE KEY-----\\n") != NULL)
		return KEY_FIRST;
	if (!has_line(text, "----", "----[- ]BEGIN *PRIVATE KEY*----*") &&
	    !has_line(text, "PuTTY-User-Key-File-", "*") &&
	    !has_line(text, "AGE-SECRET-KEY-1", "*"))
		return KEY_ABSENT;
	return words_match(WORDS("----*", "PuTTY-*", "AGE-*", "# created: *",
			       "Bag Attributes*"),
		   text)
	    ? KEY_FIRST
	    : KEY_QUOTED;
}

static void
read_head(const struct node *node, char head[HEAD_SIZE])
{
	AUTO_CLOSE int fd = node->st.st_size >= KEY_SIZE_MIN
	    ? handle_open(node->fd, O_RDONLY)
	    : -1;
	const ssize_t length = fd != -1 ? read(fd, head, HEAD_SIZE - 1) : 0;

	head[length > 0 ? length : 0] = '\0';
}

enum key_place
key_in_file(const struct node *node)
{
	char head[HEAD_SIZE];

	read_head(node, head);
	return key_in_text(head);
}

bool
holds_ssh_key(const struct node *node)
{
	char head[HEAD_SIZE];

	if (node->st.st_size >= HEAD_SIZE)
		return false;
	read_head(node, head);
	return after(head, "-----BEGIN OPENSSH PRIVATE KEY-----\n") != NULL;
}
