/* Strings, and lists of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define AUTO_STRINGS __attribute__((cleanup(strings_free)))
/* A list of constants that ends in NULL: run(WORDS("git", "init"), NULL). */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })
/* Some editors begin a file with this. */
#define BOM "\xef\xbb\xbf"
/* Sets of characters, for strspn(3). */
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define NAME_LETTERS LETTERS DIGITS "_"
#define BASE64 LETTERS DIGITS "+/"

/* Starts as { 0 }, and owns its items. */
struct strings {
	char **items;
	size_t count;
	size_t room;
};

void strings_add(struct strings *, const char *);
void strings_take(struct strings *, char *);
PRINTF(2) void strings_addf(struct strings *, const char *, ...);
void strings_add_all(struct strings *, const char *const *);
void strings_add_once(struct strings *, const char *);
/* Replaces an existing item, and takes over the new text. */
void strings_put(struct strings *, size_t index, char *);
/* Adds each non-empty piece of the text, which may be NULL. */
void strings_split(struct strings *, const char *, const char *separators);
/* Removes the first item that is equal. False if there is none. */
bool strings_remove(struct strings *, const char *);
void strings_sort(struct strings *);
void strings_free(struct strings *);
bool strings_has(const struct strings *, const char *);
bool strings_equal(const struct strings *, const struct strings *);
/* The items and a final NULL, as for exec. */
NEVER_NULL const char *const *strings_words(const struct strings *);
NEVER_NULL char *strings_join(const struct strings *, const char *separator);
/*
 * Joins the first `most' items with commas, and adds "..." if there are more.
 */
NEVER_NULL char *strings_sample(const struct strings *, size_t most);

bool words_have(const char *const *, const char *);
/* Whether any of the fnmatch(3) patterns matches. */
bool words_match(const char *const *patterns, const char *);
NEVER_NULL char *words_join(const char *const *, const char *separator);

bool equal(const char *, const char *);
/* What follows the prefix, or NULL if the text does not start with it. */
const char *after(const char *text, const char *prefix);
const char *skip_bom(const char *);
bool ends_with(const char *text, const char *suffix);
bool is_ascii(const char *);
/* Cuts white space from both ends, in place. */
char *trim(char *);
/* Decimal digits only. */
bool parse_number(const char *, uint64_t max, uint64_t *);
/* The FNV-1a hash. It is the same in every run, and is not cryptographic. */
uint64_t hash_bytes(const void *, size_t);
uint64_t hash_text(const char *);
/* getenv(3), for which empty means unset. */
const char *env(const char *name);
