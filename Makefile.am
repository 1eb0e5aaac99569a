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

# Each folder adds what its commands share to one archive. A program takes
# from it, and loads, only what it calls.
noinst_LIBRARIES = libcs.a
libcs_a_SOURCES =
LDADD = libcs.a $(ACL_LIBS) $(JANSSON_LIBS)
UNIT_LIBS = $(LDADD) $(CMOCKA_LIBS)

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
dist_pkgdata_DATA =
EXTRA_DIST = $(srcdir)/*.md LICENSE autogen.sh docs
TESTS = $(check_PROGRAMS)

include base/local.am
include policy/local.am
include channel/local.am
include access/local.am
include sync/local.am
include network/local.am
include checks/local.am
include runner/local.am
include runner/environments/local.am
include installer/local.am
include uninstall/local.am
include data/local.am
include tests/local.am

install-data-hook: install-completions
uninstall-local: uninstall-completions
# A folder that holds something of someone else's stays.
uninstall-hook:
	-rmdir "$(DESTDIR)$(profilesdir)" "$(DESTDIR)$(pkgdatadir)" \
		"$(DESTDIR)$(pkglibexecdir)"

EXTRA_DIST += debian tests/bench tests/fuzz tests/random_tree.py tests/shipping \
	tests/state
.PHONY: bench check-shipping
bench:
	@MAKEFLAGS= $(srcdir)/tests/bench/run $(ROWS)
check-shipping:
	@MAKEFLAGS= $(srcdir)/tests/shipping
