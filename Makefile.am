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
EXTRA_DIST = LICENSE autogen.sh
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
include tests/local.am

EXTRA_DIST += tests/bench
.PHONY: bench
bench:
	@MAKEFLAGS= $(srcdir)/tests/bench/run $(ROWS)
