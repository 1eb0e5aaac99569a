#include <string.h>

#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "policy/deny_regex.h"
#include "runner/plan/seatbelt/deny.h"
#include "runner/plan/seatbelt/filter.h"
#include "runner/plan/seatbelt/profile.h"

/* The profile is one argument, and macOS allows 1 MiB for all arguments. */
#define PROFILE_MAX ((size_t)512 << 10)

#define USER_FOLDERS "^/private/var/folders"
#define READING "file-read* file-clone"
#define WRITING "file-write* file-link"
/* Apps stop at a file that they may not read, but go on if it is missing. */
#define ABSENT \
	"deny file-read-data file-read-xattr file-read-metadata file-test-existence file-clone (with errno ENOENT)"

static const char *const basics[] = {
	"(version 1)",
	"(deny default)",
	"; The default does not cover these.",
	"(deny process-info* nvram* file-link file-clone)",
	"(deny mach-lookup (xpc-service-name-prefix \"\"))",
	"; This outlasts every later file-write*.",
	"(deny file-write-setugid)",
	"(allow process-exec process-fork pseudo-tty iokit-get-properties)",
	"(allow signal (target same-sandbox))",
	"(allow process-info* (target same-sandbox))",
	"(allow mach-priv-task-port (target same-sandbox))",
	"(allow ipc-posix-sem ipc-posix-shm)",
	"(allow sysctl-read)",
	"; The JVM and V8 ask these about the processor by writing to them.",
	"(allow sysctl-write (sysctl-name \"kern.grade_cputype\") (sysctl-name \"kern.tcsm_enable\"))",
	"; Either of these gives away another process's environment.",
	"(deny sysctl-read (sysctl-name-regex #\"procargs\"))",
	"(deny process-info-pidinfo)",
	"(allow process-info-pidinfo (target same-sandbox))",
	"(allow user-preference-read (preference-domain \"kCFPreferencesAnyApplication\"))",
	"(allow system-socket (socket-domain AF_UNIX))",
	"(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))",
	"(allow file-read* (literal \"/\") (literal \"/dev\") (literal \"/dev/autofs_nowait\"))",
	"; realpath(3) looks at the mount point behind a firmlink.",
	"(allow file-read-metadata (literal \"/System/Volumes\") (literal \"/System/Volumes/Data\"))",
	"(allow file-read* file-write-data file-ioctl",
	" (regex #\"^/dev/(null|zero|u?random|tty|ptmx|dtracehelper|stdin|stdout|stderr|fd|fd/[0-9]+)$\"))",
	"; Its own terminal, and those that it makes.",
	"(allow file-read-metadata (literal (param \"FD0\")) (literal (param \"FD1\")) (literal (param \"FD2\")))",
	"(allow file-read* file-write* (require-all (regex #\"^/dev/ttys[0-9]+$\")",
	" (require-any (extension \"com.apple.sandbox.pty\")",
	"  (literal (param \"FD0\")) (literal (param \"FD1\")) (literal (param \"FD2\")))))",
	"(allow file-ioctl (regex #\"^/dev/ttys[0-9]+$\"))",
	"; TIOCSTI, which types into a terminal. Not every release knows the name.",
	"(deny file-ioctl (ioctl-command 2147578994))",
	"; These two change a file through a descriptor that only reads.",
	"(deny system-fcntl (fcntl-command 80 110))",
	NULL,
};

static const char *const open_network[] = {
	"(allow system-socket)",
	"(allow network-outbound (remote ip \"*:*\"))",
	"(allow network-bind network-inbound (local ip \"*:*\"))",
	"(allow network-outbound (literal \"/private/var/run/mDNSResponder\") (control-name \"com.apple.netsrc\"))",
	"(allow file-read-metadata (literal \"/private/var/run\") (literal \"/private/var/run/mDNSResponder\"))",
	"(allow file-read* (literal \"/private/var/run/resolv.conf\")",
	" (literal \"/Library/Preferences/com.apple.networkd.plist\"))",
	NULL,
};

/*
 * No keychain, clipboard, Apple events or opening of applications. The last
 * lets Claude keep the Mac awake while it works.
 */
static const char *const services[] = { "system.opendirectoryd.libinfo",
	"system.opendirectoryd.membership", "system.notification_center",
	"system.logger", "logd", "bsd.dirhelper", "FSEvents",
	"PowerManagement.control", NULL };

/* trustd fetches what a certificate names, so it is a way out too. */
static const char *const network_services[] = { "dnssd.service",
	"SystemConfiguration.configd", "SystemConfiguration.DNSConfiguration",
	"trustd", "trustd.agent", NULL };

static void
add_rule(struct strings *lines, const char *action, const char *kind,
    const char *value)
{
	AUTO_FREE char *filter = seatbelt_filter(kind, value);

	strings_addf(lines, "(%s %s)", action, filter);
}

static void
allow_services(struct strings *lines, const char *const *names)
{
	for (; *names != NULL; names++)
		strings_addf(lines,
		    "(allow mach-lookup (global-name \"com.apple.%s\"))",
		    *names);
}

/* Adds a rule for the path and each folder above it, unless it is in `done'. */
static void
add_upwards(struct strings *lines, const char *action, const char *path,
    struct table *done)
{
	if (*path != '/' || equal(path, "/") || table_get(done, path) != 0)
		return;

	AUTO_FREE char *parent = path_parent(path);

	table_set(done, path, 1);
	add_upwards(lines, action, parent, done);
	add_rule(lines, action, "literal", path);
}

static void
allow_sockets(struct strings *lines, const char *folder)
{
	AUTO_FREE char *filter = seatbelt_filter("subpath", folder);

	strings_addf(lines,
	    "(allow network-bind network-inbound (local unix-socket %s))",
	    filter);
	strings_addf(
	    lines, "(allow network-outbound (remote unix-socket %s))", filter);
}

/* Parents come first, so a later step lies over an earlier one here too. */
static void
add_step(
    struct strings *lines, const struct plan *plan, const struct step *step)
{
	const bool writable =
	    step->kind == VIEW_WRITE || step->kind == VIEW_SCRATCH;
	const bool hidden = step->kind == VIEW_EMPTY ||
	    (step->kind == VIEW_DATA && *step->value == '\0');

	if (step->kind == VIEW_LINK)
		return;
	if (step->kind == VIEW_SPECIAL)
		allow_sockets(lines, step->path);
	add_rule(lines, hidden ? "deny " READING : "allow " READING, "subpath",
	    step->path);
	add_rule(lines, writable ? "allow " WRITING : "deny " WRITING,
	    "subpath", step->path);
	/* A folder with only a session grant may hold an agent's socket. */
	if (writable &&
	    session_grants_at(&plan->session_grants, step->path) == NULL)
		allow_sockets(lines, step->path);
}

/* Whether renaming a folder above it would undo the step. */
static bool
could_be_moved(const struct steps *view, const struct step *step)
{
	for (const struct step *above = view->items; above < step; above++)
		if (above->kind == VIEW_WRITE &&
		    path_below(step->path, above->path))
			return step->kind != VIEW_LINK;
	return false;
}

static void
add_view(struct strings *lines, const struct plan *plan)
{
	const struct steps *view = &plan->request.view;
	AUTO_TABLE struct table seen = { 0 }, held = { 0 };

	for (size_t i = 0; i < view->count; i++) {
		const struct step *step = &view->items[i];

		add_upwards(
		    lines, "allow file-read-metadata", step->path, &seen);
		add_step(lines, plan, step);
		if (step->kind == VIEW_WRITE || could_be_moved(view, step))
			add_upwards(
			    lines, "deny file-write-unlink", step->path, &held);
	}
}

static void
allow_ports(struct strings *lines, const char *action, const char *end,
    const struct strings *ports)
{
	for (size_t i = 0; i < ports->count; i++)
		strings_addf(lines, "(allow %s (%s tcp \"localhost:%s\"))",
		    action, end, ports->items[i]);
}

static void
add_network(struct strings *lines, const struct plan *plan)
{
	const struct network_plan *network = &plan->network;

	if (!network->walled) {
		strings_add_all(lines, open_network);
		allow_services(lines, network_services);
		return;
	}
	strings_add(lines,
	    "(allow system-socket (socket-domain AF_INET) (socket-domain AF_INET6))");
	strings_addf(lines,
	    "(allow network-outbound (remote tcp \"localhost:%u\"))",
	    (unsigned)request_number(&plan->request, SET_SHARED_PORT));
	allow_ports(lines, "network-outbound", "remote", &network->forwarded);
	allow_ports(lines, "network-outbound", "remote", &network->published);
	allow_ports(lines, "network-bind network-inbound", "local",
	    &network->published);
}

/* Apple's tools ignore TMPDIR: see DIRHELPER_USER_DIR_SUFFIX. */
static void
add_user_folders(struct strings *lines, const char *suffix)
{
	AUTO_FREE char *quoted = regex_quote(suffix);
	AUTO_FREE char *own =
	    format(USER_FOLDERS "/[^/]+/[^/]+/[0CT]/%s(/.*)?$", quoted);

	add_rule(lines, "allow " READING " " WRITING, "regex", own);
	for (const char *const *above = WORDS(USER_FOLDERS "$",
		 USER_FOLDERS "/[^/]+$", USER_FOLDERS "/[^/]+/[^/]+$",
		 USER_FOLDERS "/[^/]+/[^/]+/[0CT]$");
	     *above != NULL; above++)
		add_rule(lines, "allow file-read-metadata", "regex", *above);
}

void
seatbelt_allow(struct strings *lines, const struct plan *plan)
{
	const char *mark = path_name(plan->request.settings[SET_SCRATCH]);
	AUTO_FREE char *service = format(SEATBELT_MARK "%s", mark);

	strings_add_all(lines, basics);
	allow_services(lines, services);
	add_rule(lines, "allow mach-lookup", "global-name", service);
	add_user_folders(lines, mark);
	add_network(lines, plan);
	add_view(lines, plan);
}

static void
deny_in(struct strings *lines, const char *tree, const struct strings *grants)
{
	struct stat st;

	if (lstat(tree, &st) == -1 || !S_ISDIR(st.st_mode))
		return;

	struct policy *policy = policy_load(tree);

	seatbelt_deny(lines, policy, you()->home, tree, grants);
	policy_free(policy);
}

void
plan_seatbelt(struct plan *plan)
{
	AUTO_STRINGS struct strings lines = { 0 }, grants = { 0 };
	AUTO_RECORD struct record record = NO_RECORD;

	if (!record_load(&record))
		die("%s", record.damage);
	for (size_t i = 0; i < record.count; i++)
		if (record.grants[i].kind != GRANT_TOOL &&
		    plan_holds(plan, record.grants[i].path))
			strings_add(&grants, record.grants[i].path);
	seatbelt_allow(&lines, plan);
	for (size_t i = 0; i < grants.count; i++)
		deny_in(&lines, grants.items[i], &grants);
	for (size_t i = 0; i < plan->trees.count; i++)
		if (!strings_has(&grants, plan->trees.items[i]))
			deny_in(&lines, plan->trees.items[i], &grants);

	AUTO_FREE char *text = strings_join(&lines, "\n");

	request_set(&plan->request, SET_PROFILE, text);
}

/* Rules match paths, so the folders above a pin must not be renamed either. */
char *
seatbelt_pinned(const char *profile, const struct strings pins[PINS])
{
	AUTO_STRINGS struct strings lines = { 0 };
	AUTO_TABLE struct table held = { 0 };

	strings_add(&lines, profile);
	for (size_t way = PIN_HOLD; way < PINS; way++)
		for (size_t i = 0; i < pins[way].count; i++) {
			const char *path = pins[way].items[i];

			add_upwards(
			    &lines, "deny file-write-unlink", path, &held);
			if (way != PIN_HOLD)
				add_rule(
				    &lines, "deny " WRITING, "subpath", path);
			if (way >= PIN_COVER)
				add_rule(&lines, ABSENT, "subpath", path);
		}

	char *text = strings_join(&lines, "\n");

	if (strlen(text) > PROFILE_MAX)
		die("there are too many denied files for a sandbox profile; deny the folders that hold them");
	return text;
}
