#include <string.h>

#include "runner/plan/clients/java.h"

#define TRUST_STORE COPIES "/authorities.jks"
#define INSIDE "localhost|*.localhost|127.*|[::1]|0.0.0.0"

/* What you pass yourself comes last, and so wins. */
static void
set_property(struct request *request, const char *name, const char *value)
{
	const char *rest = request_getenv(request, "JAVA_TOOL_OPTIONS");
	const char *quote = strchr(value, '"') != NULL ? "'"
	    : strpbrk(value, " \t'") != NULL	       ? "\""
						       : "";
	AUTO_FREE char *options = format("-D%s=%s%s%s%s%s", name, quote, value,
	    quote, rest != NULL ? " " : "", rest != NULL ? rest : "");

	request_setenv(request, "JAVA_TOOL_OPTIONS", options);
}

/* Our proxy is http://[USER:PASSWORD@]HOST:PORT. */
static void
set_proxy(struct request *request, const char *scheme)
{
	static const char *const names[] = { "User", "Password", "Host",
		"Port" };
	AUTO_STRINGS struct strings parts = { 0 };

	strings_split(&parts,
	    after(request_getenv(request, "https_proxy"), "http://"), ":@");
	for (size_t i = 1; i <= parts.count && i <= COUNT(names); i++) {
		AUTO_FREE char *name =
		    format("%s.proxy%s", scheme, names[COUNT(names) - i]);

		set_property(request, name, parts.items[parts.count - i]);
	}
}

void
plan_java(struct plan *plan)
{
	struct request *request = &plan->request;

	/* Without mounts, the passwd entry cannot name the session's home. */
	if (!plan_mounts(plan))
		set_property(
		    request, "user.home", request_getenv(request, "HOME"));
	if (!plan->network.walled)
		return;
	/* Since 3.9, Maven has to be told to heed the rest. */
	set_property(
	    request, "aether.connector.http.useSystemProperties", "true");
	set_property(request, "http.nonProxyHosts", INSIDE);
	set_proxy(request, "https");
	set_proxy(request, "http");
}

static char *
base64_to_hex(const char *word)
{
	char *hex = xcalloc(strlen(word) + 1, 2);
	size_t length = 0;

	for (unsigned bits = 0, count = 0; *word != '\0' && *word != '=';
	     word++) {
		bits = (bits & 0xf) << 6 |
		    (unsigned)(strchr(BASE64, *word) - BASE64);
		for (count += 6; count >= 4; count -= 4)
			hex[length++] =
			    "0123456789abcdef"[bits >> (count - 4) & 0xf];
	}
	hex[length - length % 2] = '\0';
	return hex;
}

/*
 * An entry has its kind, a name, a date, the text "X.509" and the certificate.
 * One that is cut short would make Java refuse the whole store.
 */
static void
add_entry(struct strings *entries, const char *word)
{
	AUTO_FREE char *hex = base64_to_hex(word);
	const size_t size = strlen(hex) / 2, n = entries->count;
	AUTO_FREE char *start = format("3082%04zx", size - 4);

	if (after(hex, start) != NULL)
		strings_addf(entries,
		    "00000002"
		    "00043%zu3%zu3%zu3%zu"
		    "0000000000000000"
		    "0005582e353039"
		    "%08zx%s",
		    n / 1000 % 10, n / 100 % 10, n / 10 % 10, n % 10, size,
		    hex);
}

/*
 * Writes a store in the JKS format. It ends in a checksum, which Java compares
 * only if it is given a password.
 */
void
java_trust(struct plan *plan, const struct strings *certificates)
{
	AUTO_STRINGS struct strings entries = { 0 };

	for (size_t i = 0; i < certificates->count; i++)
		add_entry(&entries, certificates->items[i]);

	AUTO_FREE char *body = strings_join(&entries, "");
	AUTO_FREE char *store =
	    format("feedfeed00000002%08zx%s%040d", entries.count, body, 0);
	AUTO_FREE char *path = plan_home_path(plan, TRUST_STORE);

	plan_home_step(plan, STORE_BYTES, TRUST_STORE, store);
	set_property(&plan->request, "javax.net.ssl.trustStore", path);
}
