#include "runner/errand/clipboard.h"
#include "runner/errand/errand.h"

static bool
has(const char *display, const char *program)
{
	AUTO_FREE char *path = find_program(program, env("PATH"));

	return env(display) != NULL && path != NULL;
}

/* A Wayland desktop also shows its clipboard to X11's programs. */
char *
clipboard_read(size_t *length)
{
	const bool wayland = has("WAYLAND_DISPLAY", "wl-paste");
	char *data;

	if (!wayland && !has("DISPLAY", "xclip"))
		fail(
		    "pasting needs a display, and xclip or wl-clipboard, outside the session");
	if (run_yours(wayland
		    ? WORDS("wl-paste", "--no-newline", "--type", "image/png")
		    : WORDS("xclip", "-selection", "clipboard", "-o", "-t",
			  "image/png"),
		&(struct run_options){ .no_input = true }, &data, length) != 0)
		*length = 0;
	return data;
}
