/*
 * The projects that you have told the launcher to trust, in place of Claude's
 * own dialog. That holds for sessions only: your plain `claude' still asks.
 */
#pragma once

#include <stdbool.h>

void trust_project(const char *project);
bool project_is_trusted(const char *project);
