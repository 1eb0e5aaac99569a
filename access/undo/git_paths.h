/* What the path of a version tells about its part in a repository. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * How much of the path, with the last slash, names the .git that it lies in; or
 * 0. A path outside the project is in a repository by its nature, and gives 1.
 */
size_t git_folder_length(const char *path);
bool is_git_object(const char *path);
bool is_git_index(const char *path);
/* The HEAD of a checkout, and not that of a remote or a log. */
bool is_git_head(const char *path);
