/* What named environments need: podman, and ids for the owners in an image. */
#include <inttypes.h>

#include "base/file.h"
#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "checks/programs.h"
#include "installer/journal.h"
#include "installer/root.h"
#include "installer/steps.h"
#include "runner/environments/images.h"

#define ID "environments"
#define FIRST_ID 100000
#define IDS 65536
#define FILE_MAX ((size_t)16 << 20)

static const struct kind {
	const char *file, *add, *remove;
} kinds[] = {
	{ "/etc/subuid", "--add-subuids", "--del-subuids" },
	{ "/etc/subgid", "--add-subgids", "--del-subgids" },
};

/* Above all that anybody has. The lines are NAME:FIRST:COUNT. */
static char *
free_range(const char *file)
{
	AUTO_FREE char *text = read_file(file, FILE_MAX, NULL);
	AUTO_STRINGS struct strings lines = { 0 };
	uint64_t next = FIRST_ID, first, count;

	if (text == NULL)
		die_errno("%s", file);
	strings_split(&lines, text, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		AUTO_STRINGS struct strings fields = { 0 };

		strings_split(&fields, lines.items[i], ": \t");
		if (fields.count == 3 &&
		    parse_number(fields.items[1], UINT32_MAX, &first) &&
		    parse_number(fields.items[2], UINT32_MAX, &count) &&
		    first + count > next)
			next = first + count;
	}
	return format("%" PRIu64 "-%" PRIu64, next, next + IDS - 1);
}

static bool
add_ids(const struct kind *kind)
{
	if (has_subordinate_ids(kind->file))
		return true;

	AUTO_FREE char *range = free_range(kind->file);

	journal_set_note(ID, kind->file, json_string(range));
	return as_root(WORDS("usermod", kind->add, range, runner()->name));
}

static bool
remove_ids(const struct kind *kind)
{
	const char *range = json_string_value(journal_note(ID, kind->file));

	return range == NULL || find_runner() == NULL ||
	    as_root(WORDS("usermod", kind->remove, range, runner()->name));
}

static char *
set_up_due(void)
{
	AUTO_STRINGS struct strings parts = { 0 };

	if (!have_program("podman") || !have_program("newuidmap"))
		strings_add(&parts, "install podman");
	if (!has_subordinate_ids(kinds[0].file) ||
	    !has_subordinate_ids(kinds[1].file))
		strings_addf(&parts, "give %s %d subordinate ids, in %s and %s",
		    runner()->name, IDS, kinds[0].file, kinds[1].file);
	return parts.count > 0 ? strings_join(&parts, ", and ") : NULL;
}

/* Only Debian's family has newuidmap in a package of its own. */
static bool
set_up(void)
{
	return (have_program("podman") || install_program("podman")) &&
	    (have_program("newuidmap") || install_program("uidmap")) &&
	    add_ids(&kinds[0]) && add_ids(&kinds[1]);
}

static char *
remove_due(void)
{
	if (!journal_has_step(ID))
		return NULL;
	return xstrdup("remove the environments, and their subordinate ids");
}

static bool
remove_all(void)
{
	AUTO_FREE char *home = runner_home();
	AUTO_FREE char *images = path_join(home, IMAGES);

	return as_root(WORDS("rm", "-rf", "--one-file-system", images)) &&
	    remove_ids(&kinds[0]) && remove_ids(&kinds[1]);
}

const struct step step_environments = { ID, .by_request = true,
	.apply = { set_up_due, set_up }, .undo = { remove_due, remove_all } };
