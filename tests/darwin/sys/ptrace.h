/* zig lacks this header of the SDK. Only for tests/cross-macos. */
#pragma once

#include <sys/types.h>

#define PT_DENY_ATTACH 31

int ptrace(int request, pid_t, caddr_t, int data);
