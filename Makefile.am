AM_CPPFLAGS = -I$(srcdir) -include config.h \
	-include base/$(PLATFORM)/platform.h \
	-DBINDIR='"$(bindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DPKGDATADIR='"$(pkgdatadir)"' -DSYSCONFDIR='"$(sysconfdir)"' \
	-DLOCALSTATEDIR='"$(localstatedir)"' \
	$(ACL_CFLAGS) $(JANSSON_CFLAGS) $(CURL_CFLAGS) $(SECCOMP_CFLAGS) \
	$(CMOCKA_CFLAGS)
AM_CFLAGS = $(CS_CFLAGS)
AM_LDFLAGS = $(CS_LDFLAGS)
ARFLAGS = cr

# Each folder is an archive, listed here before those that it uses. The runner's
# programs get only the first list, so no code that runs as you can get into one.
SHARED_LIBS = runner/sandbox/lib.a access/acl/lib.a network/lib.a \
	channel/lib.a base/lib.a $(ACL_LIBS) $(JANSSON_LIBS)
YOUR_LIBS = checks/lib.a sync/lib.a access/grants/lib.a access/undo/lib.a \
	access/reconcile/lib.a access/guard/lib.a access/watch/lib.a \
	access/ownership/lib.a access/judge/lib.a git/lib.a \
	access/record/lib.a access/walk/lib.a policy/lib.a $(SHARED_LIBS)
LAUNCHER_LIBS = runner/launcher/lib.a runner/monitor/lib.a git/session/lib.a \
	runner/plan/seatbelt/lib.a runner/plan/image/lib.a \
	runner/plan/clients/lib.a \
	runner/plan/network/lib.a runner/plan/claude/lib.a \
	runner/plan/toolchains/lib.a runner/plan/lib.a $(YOUR_LIBS)
INSTALLER_LIBS = installer/lib.a runner/plan/image/lib.a $(YOUR_LIBS)

# This is left for the tests.
LDADD = installer/lib.a runner/errand/lib.a $(LAUNCHER_LIBS) $(CMOCKA_LIBS)

noinst_LIBRARIES =
bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
dist_pkgdata_DATA =
EXTRA_DIST = $(srcdir)/*.md LICENSE autogen.sh docs
TESTS = $(check_PROGRAMS)

include base/local.am
include policy/local.am
include channel/local.am
include git/local.am
include access/local.am
include sync/local.am
include network/local.am
include checks/local.am
include runner/local.am
include installer/local.am
include uninstall/local.am
include data/local.am
include man/local.am
include tests/local.am

install-data-hook: install-completions install-shims
uninstall-local: uninstall-completions uninstall-shims warn-of-set-ups
# A folder that holds something of someone else's stays.
uninstall-hook:
	-rmdir "$(DESTDIR)$(profilesdir)" "$(DESTDIR)$(pkgdatadir)" \
		"$(DESTDIR)$(gitshimdir)" "$(DESTDIR)$(pathshimdir)" \
		"$(DESTDIR)$(pkglibexecdir)"

EXTRA_DIST += debian rpm
.PHONY: bench check-shipping
bench:
	@MAKEFLAGS= $(srcdir)/tests/bench/run $(ROWS)
check-shipping:
	@MAKEFLAGS= $(srcdir)/tests/shipping
