#include "access/commands/review_leads.h"
#include "access/commands/diff.h"
#include "access/guard/content.h"
#include "access/walk/walk.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "git/leads.h"
#include "git/parts.h"

#define SHOWN_MAX 50

struct survey {
	const char *project;
	struct strings *lines;
	size_t count;
};

static void
show_file(struct survey *survey, const struct node *node)
{
	AUTO_HELD struct held held = held_get(node->path, false);

	/* A held file gets its own review, which reads it under the lock. */
	if (held.kind != HELD_NOT)
		return;

	AUTO_CONTENT struct content content = content_read(node, NULL);
	AUTO_FREE char *name = escape(node->path);

	if (accepted_has(survey->project, node->path, &content) ||
	    ++survey->count > SHOWN_MAX)
		return;
	strings_addf(survey->lines, "Your tools could then run %s:", name);
	if (content.kind == CONTENT_NONE)
		strings_add(survey->lines, "It cannot be shown.");
	else
		diff_lines(node->path, &(struct content){ 0 }, &content,
		    survey->lines);
}

/* This avoids walk_children(), whose threads would mix the lines up. */
static void
show_all(struct node *node, void *context)
{
	AUTO_STRINGS struct strings names = { 0 };

	if (!is_folder(node))
		show_file(context, node);
	if (!is_folder(node) || node->depth >= DEPTH_MAX ||
	    list_folder(node->fd, &names) == -1)
		return;
	strings_sort(&names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_FREE char *path = path_join(node->path, names.items[i]);

		walk_towards(node, path, show_all, context);
	}
}

static void
show_unless_folder(struct node *node, void *context)
{
	if (!is_folder(node))
		show_file(context, node);
}

void
proposal_leads(const struct proposal *proposal, struct strings *lines)
{
	const struct held *held = proposal->held;
	AUTO_FREE char *folder = path_parent(held->path);
	AUTO_FREE char *top = held->kind == HELD_CONFIG
	    ? path_parent(folder)
	    : xstrdup(held->project);
	AUTO_LEADS struct leads leads = { 0 };
	AUTO_TABLE struct table kinds = { 0 };
	AUTO_STRINGS struct strings paths = { 0 };
	struct survey survey = { top, lines, 0 };

	if (proposal->after.kind == CONTENT_LINK)
		strings_take(
		    &leads.paths, path_from(folder, proposal->after.data));
	else if (words_have(git_part_names, path_name(held->path)))
		git_config_leads(
		    folder, content_text(&proposal->after), &leads);
	leads_enter(&kinds, &leads, top, &paths);
	for (size_t i = 0; i < paths.count; i++)
		walk_to(paths.items[i],
		    table_get(&kinds, paths.items[i]) == LEAD_END
			? show_all
			: show_unless_folder,
		    &survey);
	if (survey.count > SHOWN_MAX)
		strings_addf(lines, "Your tools could then run %zu more files.",
		    survey.count - SHOWN_MAX);
}
