/*
 * claude-safe-env, the command that manages named system images. It runs as
 * you, and asks libexec/environment to do what the runner has to.
 */
#include <sys/stat.h>

#include <fcntl.h>
#include <string.h>

#include "base/command.h"
#include "base/say.h"
#include "base/state.h"
#include "base/user.h"
#include "checks/programs.h"
#include "policy/profiles.h"
#include "runner/commands/linux/containerfile.h"
#include "runner/commands/linux/root_shell.h"

static const char help[] =
    "usage: claude-safe-env create NAME --from IMAGE|TARBALL [--yes]\n"
    "       claude-safe-env create NAME --containerfile FILE [--yes]\n"
    "       claude-safe-env root-shell NAME [--discard] [-- COMMAND...]\n"
    "       claude-safe-env list [--json]\n"
    "       claude-safe-env remove NAME [--yes]\n"
    "\n"
    "Keeps system images for sessions to run in: claude-safe --env NAME.\n"
    "\n"
    "  --from SOURCE         an image for podman to fetch, or a tarball of a root\n"
    "  --containerfile FILE  build it; --from replaces its FROM. For a start:\n"
    "                        " PKGDATADIR "/Containerfile\n"
    "  --discard             drop the changes even if the shell exits 0\n"
    "  --network-allow HOST  one more host for the root shell or the build\n"
    "  --json                for programs\n"
    "  --yes                 ask nothing\n";

struct choices {
	const char *name, *from, *containerfile;
	const char *const *command;
	bool yes, json, discard;
	struct strings hosts; /* as options of claude-safe */
	char given[8];	      /* the options' letters */
};

static void
read_options(struct options *options, const struct choices *choices)
{
	AUTO_FREE char *error = options_load(options);

	if (error == NULL)
		error =
		    options_from_words(options, strings_words(&choices->hosts));
	if (error != NULL)
		die("%s", error);
	strings_free(&options->allow);
	strings_free(&options->ro_allow);
}

static void
set_up(bool yes)
{
	static const char installer[] = BINDIR "/claude-safe-install";

	if (have_program("podman") && have_program("newuidmap") &&
	    runner_has_subids())
		return;
	if (run(WORDS(installer, "--environments", yes ? "--yes" : NULL),
		NULL) != 0)
		die("environments are not set up; run claude-safe-install "
		    "--environments");
}

/* Returns -1 if the source names an image and not a file. */
static int
open_tarball(const char *source)
{
	struct stat st;

	if (!words_match(
		WORDS("/*", ".*", "*.tar", "*.tar.*", "*.t[gx]z"), source))
		return -1;

	const int fd = open(source, O_RDONLY | O_CLOEXEC);

	if (fd == -1 || fstat(fd, &st) == -1)
		die_errno("%s", source);
	if (S_ISDIR(st.st_mode))
		die("%s is a folder; pack it with tar", source);
	return fd;
}

static int
create(const struct choices *choices)
{
	static struct options options;
	static struct recipe recipe;
	static struct image image;

	if (choices->containerfile != NULL) {
		recipe_read(&recipe, choices->containerfile);
		read_options(&options, choices);
	} else if (choices->from == NULL)
		usage_error("create needs --from or --containerfile");

	const char *from = choices->from != NULL ? choices->from : recipe.from;
	const int tarball = choices->from != NULL ? open_tarball(from) : -1;
	AUTO_FREE char *script = strings_join(&recipe.script, "\n");

	set_up(choices->yes);
	say("unpacking %s", from);
	image_create(&image, choices->name, from, tarball);
	if (!image_has(&image, "/bin/sh")) {
		image_drop(&image);
		die("%s has no /bin/sh, so it is not a system's root", from);
	}
	if (choices->containerfile != NULL &&
	    root_shell(&image, &options, WORDS("/bin/sh", "-c", script)) != 0) {
		image_drop(&image);
		die("the build failed, so %s was not made", choices->name);
	}
	image_save(&image,
	    choices->containerfile != NULL ? choices->containerfile : from);
	say("made %s; use it with claude-safe --env %s", choices->name,
	    choices->name);
	return 0;
}

static int
change(const struct choices *choices)
{
	static struct options options;
	static struct image image;

	read_options(&options, choices);
	image_copy(&image, choices->name);

	const int status = root_shell(&image, &options, choices->command);

	if (status != 0 || choices->discard) {
		image_drop(&image);
		say("%s is as it was%s", choices->name,
		    choices->discard ? "" : ": only exit status 0 saves");
		return status;
	}
	if (!image_has(&image, "/bin/sh")) {
		image_drop(&image);
		die("/bin/sh is gone, so %s is as it was", choices->name);
	}
	image_save(&image, NULL);
	say("saved %s", choices->name);
	return 0;
}

static int
list(const struct choices *choices)
{
	json_auto_t *images = images_list();
	const json_t *image;
	size_t i;

	if (choices->json) {
		json_print(images);
		return 0;
	}
	print("%-20s %9s  %-10s  %s", "NAME", "SIZE", "SAVED", "ORIGIN");
	json_array_foreach(images, i, image)
		print("%-20s %6.0f MB  %-10.10s  %s",
		    json_text_at(image, "name"),
		    json_number_value(json_object_get(image, "size")) / 1e6,
		    json_text_at(image, "saved"),
		    json_text_at(image, "origin"));
	return 0;
}

static int
remove_image(const struct choices *choices)
{
	if (!choices->yes && !can_ask())
		die("there is no terminal to ask on; use --yes");
	if (!choices->yes &&
	    !confirm(false, "Remove %s, and all that was installed in it?",
		choices->name))
		die("nothing was changed");
	image_remove(choices->name);
	return 0;
}

static const struct verb {
	const char *name;
	int (*run)(const struct choices *);
	const char *letters; /* of the options that it takes */
} verbs[] = {
	{ "create", create, "fcay" },
	{ "root-shell", change, "da" },
	{ "list", list, "j" },
	{ "remove", remove_image, "y" },
};

static void
parse_options(struct choices *choices, int argc, char **argv)
{
	static const struct option options[] = {
		{ "from", required_argument, NULL, 'f' },
		{ "containerfile", required_argument, NULL, 'c' },
		{ "network-allow", required_argument, NULL, 'a' },
		{ "discard", no_argument, NULL, 'd' },
		{ "json", no_argument, NULL, 'j' },
		{ "yes", no_argument, NULL, 'y' },
		COMMON_OPTIONS,
	};
	int letter;

	while ((letter = next_option(argc, argv, options, help)) != -1) {
		if (strchr(choices->given, letter) == NULL)
			choices->given[strlen(choices->given)] = (char)letter;
		if (letter == 'f')
			choices->from = optarg;
		else if (letter == 'c')
			choices->containerfile = optarg;
		else if (letter == 'a')
			strings_addf(
			    &choices->hosts, "--network-allow=%s", optarg);
		choices->discard |= letter == 'd';
		choices->json |= letter == 'j';
		choices->yes |= letter == 'y';
	}
}

int
main(int argc, char **argv)
{
	static struct choices choices;
	const struct verb *verb = NULL;

	say_as("claude-safe-env", 1);
	parse_options(&choices, argc, argv);
	for (size_t i = 0; optind < argc && i < COUNT(verbs); i++)
		if (equal(argv[optind], verbs[i].name))
			verb = &verbs[i];
	if (verb == NULL)
		usage_error("expected create, root-shell, list or remove");
	if (choices.given[strspn(choices.given, verb->letters)] != '\0')
		usage_error("%s does not take all those options", verb->name);
	optind++;
	if (verb->run != list && (choices.name = argv[optind++]) == NULL)
		usage_error("%s needs a name", verb->name);
	if (verb->run != change && optind < argc)
		usage_error("unexpected argument %s", argv[optind]);
	choices.command = (const char *const *)argv + optind;
	become_you();
	return finish(verb->run(&choices));
}
