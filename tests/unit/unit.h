/* cmocka, after the headers that it needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Compares a string that the call allocated, and frees it. */
#define assert_made(call, expected)                  \
	do {                                         \
		char *made = (call);                 \
		assert_non_null(made);               \
		assert_string_equal(made, expected); \
		free(made);                          \
	} while (0)
