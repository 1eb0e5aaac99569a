#include <string.h>

#include "base/linux/filter.h"
#include "base/say.h"

int
filter_must(int result)
{
	if (result < 0)
		die("cannot load the seccomp filter: %s", strerror(-result));
	return result;
}

scmp_filter_ctx
filter_new(uint32_t usual)
{
	scmp_filter_ctx filter = seccomp_init(usual);

	if (filter == NULL)
		die("seccomp is not available");
	return filter;
}

void
filter_calls(
    scmp_filter_ctx filter, uint32_t action, const int *calls, size_t count)
{
	for (size_t i = 0; i < count; i++)
		filter_must(seccomp_rule_add(filter, action, calls[i], 0));
}

void
filter_call_if(scmp_filter_ctx filter, uint32_t action, int call,
    unsigned argument, uint32_t mask, uint32_t value)
{
	filter_must(seccomp_rule_add(filter, action, call, 1,
	    SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value)));
}
