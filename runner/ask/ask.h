/* A session's side of channel/errand.h. */
#pragma once

#include "base/text.h"

struct reply {
	int socket; /* for the bytes that follow */
	bool yes, refused;
	char *text;
};

/* If the launcher is out of reach, or hangs up, the reply is a refusal. */
struct reply ask(const char *const *words);
/* Runs the program of this name that a shim of ours stands in front of. */
_Noreturn void run_real(const char *name, char **argv);

/* Each takes the arguments of the program that it stands for. */
int remote_main(int argc, char **argv);
int ssh_main(int argc, char **argv);
int login_main(int argc, char **argv); /* a credential helper */
int sign_main(int argc, char **argv);
int xclip_main(int argc, char **argv);
int osascript_main(int argc, char **argv);
