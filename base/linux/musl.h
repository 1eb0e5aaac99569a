/* What glibc has and musl lacks, at least in the releases that Alpine ships. */
#pragma once

#include <features.h>

#ifndef __GLIBC__
#include <sys/stat.h>
#include <sys/syscall.h>

#include <stdio.h>
#include <unistd.h>

#ifndef ALLPERMS
#define ACCESSPERMS 0777
#define ALLPERMS 07777
#define DEFFILEMODE 0666
#endif

#ifndef STATX_BTIME
#include <linux/stat.h>
#define statx(...) ((int)syscall(SYS_statx, __VA_ARGS__))
#endif

#ifndef STATX_ATTR_MOUNT_ROOT
#define STATX_ATTR_MOUNT_ROOT 0x2000
#endif

#ifndef RENAME_EXCHANGE
#define RENAME_EXCHANGE (1 << 1)
#define renameat2(...) ((int)syscall(SYS_renameat2, __VA_ARGS__))
#endif
#endif
