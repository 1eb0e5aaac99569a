#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void
strings_take(struct strings *list, char *item)
{
	if (list->count + 1 >= list->room) {
		list->room = list->room * 2 + 8;
		list->items =
		    xreallocarray(list->items, list->room, sizeof(char *));
	}
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

void
strings_add(struct strings *list, const char *item)
{
	strings_take(list, xstrdup(item));
}

void
strings_addf(struct strings *list, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	strings_take(list, vformat(fmt, args));
	va_end(args);
}

void
strings_add_all(struct strings *list, const char *const *words)
{
	for (; *words != NULL; words++)
		strings_add(list, *words);
}

void
strings_add_once(struct strings *list, const char *item)
{
	if (!strings_has(list, item))
		strings_add(list, item);
}

void
strings_put(struct strings *list, size_t index, char *item)
{
	free(list->items[index]);
	list->items[index] = item;
}

void
strings_split(struct strings *list, const char *text, const char *separators)
{
	while (text != NULL && *(text += strspn(text, separators)) != '\0') {
		const size_t length = strcspn(text, separators);

		strings_take(list, xstrndup(text, length));
		text += length;
	}
}

static int
compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void
strings_sort(struct strings *list)
{
	if (list->count > 1)
		qsort(list->items, list->count, sizeof(char *), compare);
}

void
strings_free(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free_pointer(&list->items[i]);
	free_pointer(&list->items);
	*list = (struct strings){ 0 };
}

bool
strings_remove(struct strings *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++) {
		if (!equal(list->items[i], text))
			continue;
		free(list->items[i]);
		/* The final NULL moves too. */
		memmove(list->items + i, list->items + i + 1,
		    (list->count-- - i) * sizeof(char *));
		return true;
	}
	return false;
}

bool
strings_equal(const struct strings *a, const struct strings *b)
{
	for (size_t i = 0; i < a->count && a->count == b->count; i++)
		if (!equal(a->items[i], b->items[i]))
			return false;
	return a->count == b->count;
}

bool
strings_has(const struct strings *list, const char *item)
{
	return words_have(strings_words(list), item);
}

const char *const *
strings_words(const struct strings *list)
{
	static const char *const none[] = { NULL };

	return list->items != NULL ? (const char *const *)list->items : none;
}

char *
strings_join(const struct strings *list, const char *separator)
{
	return words_join(strings_words(list), separator);
}

char *
strings_sample(const struct strings *list, size_t most)
{
	AUTO_STRINGS struct strings shown = { 0 };

	for (size_t i = 0; i < list->count && i <= most; i++)
		strings_add(&shown, i < most ? list->items[i] : "...");
	return strings_join(&shown, ", ");
}

bool
words_have(const char *const *words, const char *word)
{
	for (; *words != NULL; words++)
		if (equal(*words, word))
			return true;
	return false;
}

bool
words_match(const char *const *patterns, const char *word)
{
	for (; *patterns != NULL; patterns++)
		if (fnmatch(*patterns, word, 0) == 0)
			return true;
	return false;
}

char *
words_join(const char *const *words, const char *separator)
{
	size_t size = 1;

	for (size_t i = 0; words[i] != NULL; i++)
		size += strlen(words[i]) + strlen(separator);

	char *const result = xreallocarray(NULL, size, 1);
	char *out = result;

	*out = '\0';
	for (size_t i = 0; words[i] != NULL; i++)
		out = stpcpy(stpcpy(out, i > 0 ? separator : ""), words[i]);
	return result;
}

bool
equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

const char *
after(const char *text, const char *prefix)
{
	const size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *
skip_bom(const char *text)
{
	return after(text, BOM) != NULL ? text + strlen(BOM) : text;
}

bool
ends_with(const char *text, const char *suffix)
{
	const size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && equal(text + length - tail, suffix);
}

bool
is_ascii(const char *text)
{
	while (*text != '\0' && (unsigned char)*text < 0x80)
		text++;
	return *text == '\0';
}

char *
trim(char *text)
{
	size_t length = strlen(text);

	while (length > 0 && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

bool
parse_number(const char *text, uint64_t max, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoumax(text, &end, 10);
	return isdigit((unsigned char)*text) && *end == '\0' && errno == 0 &&
	    *number <= max;
}

uint64_t
hash_bytes(const void *data, size_t length)
{
	const unsigned char *bytes = data;
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ bytes[i]) * 0x100000001b3;
	return hash;
}

uint64_t
hash_text(const char *text)
{
	return hash_bytes(text, strlen(text));
}

const char *
env(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && *value != '\0' ? value : NULL;
}
