/* AppArmor's and Landlock's audit records. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "base/state.h"
#include "base/table.h"
#include "base/user.h"
#include "channel/sudo.h"
#include "checks/linux/apparmor.h"
#include "runner/commands/kernel_log.h"

/* A read of /dev/kmsg fails unless a whole record fits. */
#define RECORD_MAX 16384

/* Where auditd runs, the records go to it alone. */
static const char *const sources[] = { "/var/log/audit/audit.log",
	"/var/log/kern.log", "/dev/kmsg" };

static char *
from_hex(const char *text, size_t length)
{
	char *bytes = xcalloc(length / 2 + 1, 1);

	for (size_t i = 0; i + 1 < length; i += 2)
		bytes[i / 2] = (char)strtoul(
		    (const char[]){ text[i], text[i + 1], '\0' }, NULL, 16);
	return bytes;
}

/*
 * The kernel quotes a name, or gives it in hexadecimal if it holds a blank or
 * a quote, so none can pass for another field. "" if there is no such field.
 */
static char *
field(const char *record, const char *key)
{
	AUTO_FREE char *mark = format(" %s=", key);
	const char *value = strstr(record, mark);

	if (value == NULL)
		return xstrdup("");
	value += strlen(mark);
	if (*value == '"')
		return xstrndup(value + 1, strcspn(value + 1, "\""));

	const size_t length = strcspn(value, " \n\x1d");

	return words_have(WORDS("name", "path", "exe"), key)
	    ? from_hex(value, length)
	    : xstrndup(value, length);
}

static bool
field_is(const char *record, const char *key, const char *wanted)
{
	AUTO_FREE char *value = field(record, key);

	return equal(value, wanted);
}

static bool
is_yours(const char *record, const char *key)
{
	AUTO_FREE char *text = field(record, key);
	uint64_t uid;

	return parse_number(text, UINT32_MAX, &uid) &&
	    (uid == you()->uid ||
		(find_runner() != NULL && uid == runner()->uid));
}

/* `record' starts with its time. */
static void
add(struct kernel_log *log, const char *record, const char *kind,
    const char *deed_key, const char *path_key, const char *advice)
{
	AUTO_FREE char *deed = field(record, deed_key);
	AUTO_FREE char *path = field(record, path_key);
	AUTO_FREE char *subject = format("%s %s", deed, path);

	json_push(log->entries,
	    log_entry((time_t)strtoll(record, NULL, 10), kind, "",
		trim(subject), advice));
}

static void
add_landlock(struct kernel_log *log, const char *record)
{
	add(log, record, "landlock", "blockers", "path",
	    "it lies outside the session's view");
}

/*
 * The kernel says who made a domain only once, just after the domain's first
 * denial. So denials are kept until that record comes.
 */
static void
take_landlock(struct kernel_log *log, const char *record)
{
	AUTO_FREE char *domain = field(record, "domain");
	AUTO_FREE char *program = field(record, "exe");

	if (table_get(&log->ours, domain) != 0) {
		if (!field_is(record, "blockers", ""))
			add_landlock(log, record);
		return;
	}
	if (!field_is(record, "blockers", "")) {
		strings_add(&log->early, record);
		return;
	}
	if (is_yours(record, "uid") && path_below(program, helper_folder()))
		table_set(&log->ours, domain, 1);
	for (size_t i = 0; i < log->early.count; i++)
		if (table_get(&log->ours, domain) != 0 &&
		    field_is(log->early.items[i], "domain", domain))
			add_landlock(log, log->early.items[i]);
	strings_free(&log->early);
}

static void
take(struct kernel_log *log, const char *line)
{
	const char *record = strstr(line, "audit(");

	if (record == NULL)
		return;
	record += strlen("audit(");
	if (field_is(record, "apparmor", "DENIED") &&
	    field_is(record, "profile", APPARMOR_NAME) &&
	    (is_yours(record, "fsuid") || field_is(record, "fsuid", "")))
		add(log, record, "apparmor", "operation", "name",
		    "no grant lifts " APPARMOR_FILE);
	else if (!field_is(record, "domain", ""))
		take_landlock(log, record);
}

static FILE *
open_source(void)
{
	static char buffer[RECORD_MAX];

	for (size_t i = 0; i < COUNT(sources); i++) {
		AUTO_CLOSE int fd =
		    open(sources[i], O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		FILE *file = fd != -1 ? fdopen(fd, "r") : NULL;

		if (file != NULL) {
			steal_fd(&fd);
			setvbuf(file, buffer, _IOFBF, sizeof(buffer));
			return file;
		}
	}
	return NULL;
}

bool
kernel_log_read(struct kernel_log *log)
{
	AUTO_FREE char *line = NULL;
	size_t room = 0;

	if (log->file == NULL && (log->file = open_source()) == NULL)
		return false;
	/* EPIPE: the kernel has overwritten some records, and we go on. */
	do {
		clearerr(log->file);
		while (getline(&line, &room, log->file) > 0)
			take(log, line);
	} while (ferror(log->file) && errno == EPIPE);
	return true;
}
