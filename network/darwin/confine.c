#include <sys/resource.h>
#include <sys/types.h>

/* It needs sys/types.h first. */
#include <sys/ptrace.h>

#include "base/darwin/libsandbox.h"
#include "base/say.h"
#include "base/text.h"
#include "network/confine.h"

/* The network, and what the resolver and the TLS library use as they go. */
static const char profile[] =
    "(version 1)\n"
    "(deny default)\n"
    "(deny process-info*)\n"
    "(deny mach-lookup (xpc-service-name-prefix \"\"))\n"
    "(allow process-info* (target self))\n"
    "(allow sysctl-read system-socket)\n"
    "(deny sysctl-read (sysctl-name-regex #\"procargs\"))\n"
    "(allow network-inbound (local ip \"*:*\"))\n"
    "(allow network-outbound (remote ip \"*:*\")\n"
    " (literal \"/private/var/run/mDNSResponder\")\n"
    " (control-name \"com.apple.netsrc\"))\n"
    "(allow file-read-metadata)\n"
    "(allow file-read* (literal \"/\") (literal \"/dev/urandom\")\n"
    " (subpath \"/usr/lib\") (subpath \"/usr/share\")\n"
    " (subpath \"/System/Library\") (subpath \"/private/etc\")\n"
    " (literal \"/private/var/run/resolv.conf\")\n"
    " (literal \"/Library/Preferences/com.apple.networkd.plist\"))\n"
    "(allow mach-lookup (global-name \"com.apple.dnssd.service\")\n"
    " (global-name \"com.apple.SystemConfiguration.configd\")\n"
    " (global-name \"com.apple.SystemConfiguration.DNSConfiguration\")\n"
    " (global-name \"com.apple.system.notification_center\")\n"
    " (global-name \"com.apple.system.opendirectoryd.libinfo\")\n"
    " (global-name \"com.apple.trustd\")\n"
    " (global-name \"com.apple.trustd.agent\"))\n";

void
proxy_hide(void)
{
	if (ptrace(PT_DENY_ATTACH, 0, NULL, 0) == -1 ||
	    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 }) == -1)
		die_errno("cannot protect the proxy's memory");
}

void
proxy_confine(void)
{
	char *error = NULL;

	if (sandbox_init_with_parameters(profile, 0, WORDS(NULL), &error) != 0)
		die("cannot confine the proxy: %s",
		    error != NULL ? error : "no reason given");
}
