#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/private_key.h"
#include "base/text.h"

/* Room for a chain of certificates before the key. */
#define HEAD_SIZE 16384

static bool
is_key_line(const char *line)
{
	AUTO_FREE char *text = xstrndup(line, strcspn(line, "\r\n"));

	return words_match(WORDS("-----BEGIN *PRIVATE KEY*-----*",
			       "---- BEGIN *PRIVATE KEY ----*",
			       "PuTTY-User-Key-File-*", "AGE-SECRET-KEY-1*"),
	    text);
}

/* Only at the start of a line, or source code that names one would match. */
bool
is_private_key(const char *text)
{
	const char *marked = after(text, "\xef\xbb\xbf");

	if (marked != NULL)
		text = marked;
	if (*text == '{' && strstr(text, "\"private_key\"") != NULL &&
	    strstr(text, "PRIVATE KEY-----\\n") != NULL)
		return true;
	while (*text != '\0') {
		if (strchr("-PA", *text) != NULL && is_key_line(text))
			return true;
		text += strcspn(text, "\r\n");
		text += strspn(text, "\r\n");
	}
	return false;
}

bool
holds_private_key(const struct node *node)
{
	if (node->st.st_size == 0)
		return false;

	AUTO_CLOSE int fd = handle_open(node->fd, O_RDONLY);
	AUTO_FREE char *head = xcalloc(HEAD_SIZE + 1, 1);

	return fd != -1 && read(fd, head, HEAD_SIZE) > 0 &&
	    is_private_key(head);
}
