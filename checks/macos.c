#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "checks/macos.h"

#define SIP "System Integrity Protection"

struct finding
sip_finding(const char *output)
{
	AUTO_FREE char *line = xstrndup(output, strcspn(output, "\n"));
	const char *state = after(trim(line), SIP " status: ");

	if (state == NULL)
		return finding(FAIL, "look at csrutil status",
		    "cannot tell whether " SIP " is on");
	if (equal(state, "enabled."))
		return finding(PASS, NULL, SIP " is on");
	return finding(FAIL, "start in macOS Recovery and run csrutil enable",
	    SIP " is %s", equal(state, "disabled.") ? "off" : "not fully on");
}

/* Values with blanks in them follow on lines of their own, indented. */
char *
dscl_value(const char *record, const char *attribute)
{
	AUTO_FREE char *label = format("%s:", attribute);
	AUTO_STRINGS struct strings lines = { 0 }, words = { 0 };

	strings_split(&lines, record, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *native = after(lines.items[i], "dsAttrTypeNative:");
		const char *rest =
		    after(native != NULL ? native : lines.items[i], label);

		if (rest == NULL)
			continue;
		strings_split(&words, rest, " ");
		while (++i < lines.count && *lines.items[i] == ' ')
			strings_split(&words, lines.items[i], " ");
		return strings_join(&words, " ");
	}
	return NULL;
}

bool
dscl_locked(const char *record)
{
	AUTO_FREE char *password = dscl_value(record, "Password");
	AUTO_FREE char *authority =
	    dscl_value(record, "AuthenticationAuthority");

	return password != NULL && equal(password, "*") && authority == NULL;
}

bool
is_implicit_group(const char *name)
{
	return words_match(WORDS("everyone", "localaccounts", "_lpoperator",
			       "com.apple.sharepoint.group.*"),
	    name);
}

bool
is_tcc_guarded(const char *path, const char *home)
{
	static const char *const guarded[] = { "desktop", "documents",
		"downloads", "library/mobile documents", "library/cloudstorage",
		NULL };
	const char *rest = path_within(path, home);

	if (rest == NULL)
		return path_below(path, "/Volumes");

	AUTO_FREE char *folded = path_fold(rest);

	return path_within_any(folded, guarded);
}
