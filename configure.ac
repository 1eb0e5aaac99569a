AC_INIT([claude-safe], [0.3.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([base/say.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED
MKDIR_P='$(SHELL) $(top_srcdir)/installer/mkdir-p'

AC_CANONICAL_HOST
AS_CASE([$host_os], [linux*], [PLATFORM=linux], [darwin*], [PLATFORM=darwin],
  [AC_MSG_ERROR([claude-safe runs on Linux and macOS, not on $host_os])])
AC_SUBST([PLATFORM])
AM_CONDITIONAL([LINUX], [test $PLATFORM = linux])
AM_CONDITIONAL([DARWIN], [test $PLATFORM = darwin])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing. Install pkgconf.])])
PKG_PROG_PKG_CONFIG
AS_IF([test $PLATFORM = linux], [
  CS_LIBRARY([ACL], [libacl],
    [libacl1-dev], [libacl-devel], [acl], [libacl-devel], [acl-dev])
  CS_LIBRARY([SECCOMP], [libseccomp >= 2.5],
    [libseccomp-dev], [libseccomp-devel], [libseccomp], [libseccomp-devel], [libseccomp-dev])
], [
  # The system has libcurl, but no file to tell pkg-config so.
  : "${CURL_CFLAGS:= }" "${CURL_LIBS:=-lcurl}"
])
CS_LIBRARY([JANSSON], [jansson >= 2.13],
  [libjansson-dev], [jansson-devel], [jansson], [libjansson-devel], [jansson-dev])
CS_LIBRARY([CURL], [libcurl >= 7.77],
  [libcurl4-openssl-dev], [libcurl-devel], [curl], [libcurl-devel], [curl-dev])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_NOTICE([make check needs cmocka: libcmocka-dev or libcmocka-devel])])

CS_CFLAGS="-std=c11 -pthread"
# Not -ftrivial-auto-var-init: with it, GCC 12 clears the padding after a large
# array at the wrong offset, and so wipes a member that was initialized.
for flag in -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes \
    -Wmissing-prototypes -Wwrite-strings -Wvla -Wundef -Wpointer-arith \
    -Wno-missing-field-initializers \
    -fstack-protector-strong -fstack-clash-protection -fcf-protection \
    -fPIE -D_FORTIFY_SOURCE=2; do
  CS_TRY_FLAG([CS_CFLAGS], [$flag])
done
for flag in -pie -Wl,-z,relro -Wl,-z,now -Wl,-z,noexecstack -Wl,--as-needed; do
  CS_TRY_FLAG([CS_LDFLAGS], [$flag])
done
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [CS_CFLAGS="$CS_CFLAGS -Werror"])
AC_SUBST([CS_CFLAGS])
AC_SUBST([CS_LDFLAGS])

AC_DEFINE_UNQUOTED([CONFIGURED_FOLDERS],
  ["$prefix $exec_prefix $bindir $libexecdir $datarootdir $datadir $sysconfdir $localstatedir"],
  [The paths are compiled in, so this makes a change of one rebuild everything.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
