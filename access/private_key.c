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
	text = skip_bom(text);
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

static char *
head_of(const struct node *node)
{
	AUTO_CLOSE int fd =
	    node->st.st_size > 0 ? handle_open(node->fd, O_RDONLY) : -1;
	char *head = xcalloc(HEAD_SIZE + 1, 1);

	if (fd != -1 && read(fd, head, HEAD_SIZE) == -1)
		*head = '\0';
	return head;
}

bool
holds_private_key(const struct node *node)
{
	AUTO_FREE char *head = head_of(node);

	return is_private_key(head);
}

bool
holds_ssh_key(const struct node *node)
{
	AUTO_FREE char *head =
	    node->st.st_size < HEAD_SIZE ? head_of(node) : NULL;

	return head != NULL &&
	    after(head, "-----BEGIN OPENSSH PRIVATE KEY-----\n") != NULL;
}
