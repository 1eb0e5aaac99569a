#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "access/judge/private_key.h"
#include "base/text.h"

/* Room for a chain of certificates before the key. */
#define HEAD_SIZE 16384
/* No key of any kind fits in less. */
#define KEY_SIZE_MIN 32
/* A key's body has a line of this length, this soon after its heading. */
#define BODY_LENGTH_MIN 40
#define BODY_WITHIN 400

static bool
has_body(const char *text)
{
	for (const char *at = text; *at != '\0' && at < text + BODY_WITHIN;
	     at++)
		if (strspn(at, BASE64) >= BODY_LENGTH_MIN &&
		    strcspn(at, "0123456789") < BODY_LENGTH_MIN)
			return true;
	return false;
}

/* Without a body it is a placeholder, or source code that names the heading. */
static bool
quotes_key(const char *text, const char *heading)
{
	for (; (text = strstr(text, heading)) != NULL; text++)
		if (has_body(text))
			return true;
	return false;
}

static bool
starts_as_key(const char *text)
{
	if (*text == '{')
		return strstr(text, "\"private_key\"") != NULL &&
		    strstr(text, "PRIVATE KEY-----\\n") != NULL;
	if (after(text, "----") != NULL)
		return strstr(text, "PRIVATE KEY") != NULL && has_body(text);
	return words_match(WORDS("PuTTY-User-Key-File-*", "AGE-SECRET-KEY-1*",
			       "# created: *\nAGE-SECRET-KEY-1*",
			       "Bag Attributes*PRIVATE KEY-----*"),
	    text);
}

enum key_place
key_in_text(const char *text)
{
	text = skip_bom(text);
	text += strspn(text, " \t\r\n");
	if (starts_as_key(text))
		return KEY_FIRST;
	return quotes_key(text, "PRIVATE KEY-----") ||
		quotes_key(text, "PRIVATE KEY BLOCK-----") ||
		quotes_key(text, "AGE-SECRET-KEY-1")
	    ? KEY_QUOTED
	    : KEY_ABSENT;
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
