# CS_TRY_FLAG(VARIABLE, FLAG): add FLAG to VARIABLE if a program links with it.
AC_DEFUN([CS_TRY_FLAG], [
  AC_MSG_CHECKING([whether $CC accepts $2])
  cs_saved=$CFLAGS
  CFLAGS="$CFLAGS $CS_CFLAGS -Werror $2"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <string.h>]])],
    [AC_MSG_RESULT([yes]); $1="[$]$1 $2"], [AC_MSG_RESULT([no])])
  CFLAGS=$cs_saved
])

# CS_LIBRARY(PREFIX, MODULE, APT, DNF, PACMAN, ZYPPER, APK)
AC_DEFUN([CS_LIBRARY], [
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing. Install
  $3 (apt), $4 (dnf), $5 (pacman, brew), $6 (zypper) or $7 (apk).])])
])
