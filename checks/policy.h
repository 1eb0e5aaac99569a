/* Checks that what you asked for is what is in force. */
#pragma once

#include "checks/finding.h"
#include "policy/options.h"

/* The walls that these options, or your options file, leave standing. */
struct walls walls_of(const struct options *);
struct walls walls_configured(void);

struct finding check_options(void);
struct finding check_settings_sync(void);
struct finding check_acl_drift(void);
struct finding check_held_files(void);
struct finding check_git_history(void);
