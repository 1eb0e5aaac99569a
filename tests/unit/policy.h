/* A policy from text, for a user whose home is /home/u. */
#pragma once

#include <string.h>

#include "base/path.h"
#include "policy/deny_match.h"
#include "policy/deny_parse.h"
#include "tests/unit/unit.h"

static inline struct policy *
policy_of(const char *project, const char *const *lists)
{
	struct policy *policy = policy_new("/home/u", project);

	for (unsigned n = 0; lists[n] != NULL; n++) {
		struct deny_list list = { 0 };

		assert_null(deny_parse(&list, lists[n], strlen(lists[n])));
		for (size_t i = 0; i < list.count; i++) {
			list.rules[i].file = "test";
			list.rules[i].origin = FROM_USER;
			list.rules[i].list = n;
			policy_add(policy, &list.rules[i], NULL);
		}
		deny_list_free(&list);
	}
	return policy;
}
