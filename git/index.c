/* The format is in gitformat-index(5). */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/index.h"
#include "git/scratch.h"

#define HEADER_SIZE 12
#define STAT_SIZE 40
#define MTIME_AT 8
#define SIZE_AT 36
#define STAGE 0x3000
#define EXTENDED 0x4000
#define SKIP_WORKTREE 0x4000
#define NAME_SIZE 65536
#define CONTENT_MAX ((size_t)1 << 20)

struct reader {
	const char *at, *end;
	uint64_t version;
	size_t hash_size;
	size_t length;
	char name[NAME_SIZE];
};

bool
git_index_read(struct git_index *index, const struct git_folders *folders)
{
	AUTO_FREE char *path = path_join(folders->own, "index");
	AUTO_FREE char *hash =
	    git_setting(folders->common, "config", "extensions.objectformat");
	AUTO_CLOSE int fd = open_beneath(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);

	index->hash_size = hash != NULL && equal(hash, "sha256") ? 32 : 20;
	return fd != -1 && fstat(fd, &index->st) == 0 &&
	    (index->data = read_fd(fd, GIT_INDEX_MAX, &index->length)) != NULL;
}

void
git_index_free(struct git_index *index)
{
	free_pointer(&index->data);
}

static uint64_t
number(const char *at, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | (unsigned char)at[i];
	return value;
}

static const char *
take(struct reader *reader, uint64_t size)
{
	if (size > (uint64_t)(reader->end - reader->at))
		return NULL;
	reader->at += size;
	return reader->at - size;
}

/* Version 4 says how much of the name before to drop. */
static bool
drop_suffix(struct reader *reader)
{
	size_t count = 0;

	for (const char *byte;
	     count < NAME_SIZE && (byte = take(reader, 1)) != NULL; count++) {
		count = count << 7 | (*byte & 0x7f);
		if ((*byte & 0x80) != 0)
			continue;
		if (count > reader->length)
			break;
		reader->length -= count;
		return true;
	}
	return false;
}

static bool
read_name(struct reader *reader, const char *entry)
{
	if (reader->version < 4)
		reader->length = 0;
	else if (!drop_suffix(reader))
		return false;

	const size_t length =
	    strnlen(reader->at, (size_t)(reader->end - reader->at));
	const char *name = take(reader, length + 1);

	if (name == NULL || reader->length + length >= NAME_SIZE)
		return false;
	memcpy(reader->name + reader->length, name, length + 1);
	reader->length += length;
	return reader->version == 4 ||
	    take(reader, (size_t)(entry - reader->at) % 8) != NULL;
}

static bool
read_entry(struct reader *reader,
    void (*visit)(const struct git_entry *, void *), void *context)
{
	const char *entry = take(reader, STAT_SIZE + reader->hash_size + 2);

	if (entry == NULL)
		return false;

	const uint64_t flags = number(reader->at - 2, 2);
	const char *more = flags & EXTENDED ? take(reader, 2) : "\0";

	if (more == NULL || !read_name(reader, entry))
		return false;
	if ((flags & STAGE) == 0 && reader->length > 0)
		visit(&(struct git_entry){ reader->name,
			  number(entry + STAT_SIZE, 7),
			  (uint32_t)number(entry + MTIME_AT, 4),
			  (uint32_t)number(entry + MTIME_AT + 4, 4),
			  (uint32_t)number(entry + SIZE_AT, 4),
			  (number(more, 2) & SKIP_WORKTREE) != 0 },
		    context);
	return true;
}

/* One that starts with a capital letter changes no entry. */
static bool
skip_extensions(struct reader *reader)
{
	for (const char *head; (head = take(reader, 8)) != NULL;)
		if (*head < 'A' || *head > 'Z' ||
		    take(reader, number(head + 4, 4)) == NULL)
			return false;
	return reader->at == reader->end;
}

bool
git_index_each(const struct git_index *index,
    void (*visit)(const struct git_entry *, void *), void *context)
{
	if (index->length < HEADER_SIZE + index->hash_size ||
	    memcmp(index->data, "DIRC", 4) != 0)
		return false;

	struct reader reader = { .at = index->data + HEADER_SIZE,
		.end = index->data + index->length - index->hash_size,
		.version = number(index->data + 4, 4),
		.hash_size = index->hash_size };

	if (reader.version < 2 || reader.version > 4)
		return false;
	for (uint64_t left = number(index->data + 8, 4); left > 0; left--)
		if (!read_entry(&reader, visit, context))
			return false;
	return skip_extensions(&reader);
}

bool
git_entry_matches(const struct git_entry *entry, const struct stat *st)
{
	return entry->mtime == (uint32_t)st->st_mtime &&
	    (entry->nanoseconds == 0 ||
		entry->nanoseconds == st->st_mtim.tv_nsec) &&
	    entry->size == (uint32_t)st->st_size;
}

struct search {
	const char *name;
	struct git_entry found; /* its name is NULL if there is none */
};

static void
compare_entry(const struct git_entry *entry, void *context)
{
	struct search *search = context;

	if (!equal(entry->name, search->name))
		return;
	search->found = *entry;
	search->found.name = search->name;
}

/* Looks in the index of the nearest checkout above. */
static struct git_entry
entry_for(const struct node *node, struct git_folders *folders)
{
	AUTO_GIT_INDEX struct git_index index = { 0 };
	const struct node *top = node->parent;
	struct search search = { 0 };

	while (top != NULL && !git_folders_find(top->path, folders))
		top = top->parent;
	if (top != NULL && git_index_read(&index, folders)) {
		search.name = path_within(node->path, top->path);
		git_index_each(&index, compare_entry, &search);
	}
	return search.found;
}

enum tracking
git_tracking(const struct node *node)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	const struct git_entry entry = entry_for(node, &folders);

	if (entry.name == NULL)
		return UNTRACKED;
	return git_entry_matches(&entry, &node->st) ? TRACKED_AS_IS : TRACKED;
}

bool
git_has_content(const struct node *node)
{
	AUTO_GIT_FOLDERS struct git_folders folders = { 0 };
	const struct git_entry entry = entry_for(node, &folders);
	AUTO_FREE char *text = node_text(node, CONTENT_MAX);

	if (entry.name == NULL || text == NULL)
		return false;

	AUTO_SCRATCH struct scratch scratch =
	    scratch_make(folders.common, false);
	AUTO_FREE char *start = format("%014" PRIx64, entry.object);
	AUTO_STRINGS struct strings hash = { 0 };

	scratch_put(&scratch, "text", text, strlen(text));
	return scratch_git(
		   &scratch, WORDS("hash-object", "--stdin"), "text", &hash) &&
	    hash.count == 1 && after(hash.items[0], start) != NULL;
}
