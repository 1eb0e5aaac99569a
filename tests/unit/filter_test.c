/* What is copied of a package manager's settings. */
#include <string.h>

#include "runner/plan/clients/address.h"
#include "runner/plan/clients/filter.h"
#include "tests/unit/unit.h"

#define NOWHERE "https://address-withheld.invalid/"

TEST(an_address_loses_its_tokens)
{
	static const char *const cases[][2] = {
		{ "https://me:p@ss#1@r.test:8443/a/",
		    "https://r.test:8443/a/" },
		{ "https://TOKEN@r.test/a?key=1#b", "https://r.test/a" },
		{ "https://r.test/a1B2c3D4e5F6g7H8/x",
		    "https://r.test/token-withheld/x" },
		{ "https://r.test/${TOKEN}/",
		    "https://r.test/token-withheld/" },
		{ "https://r.test/feed@Release/",
		    "https://r.test/feed@Release/" },
		{ "a=https://u:p@r.test\n http://[::1]",
		    "a=https://r.test http://[::1]" },
		{ "https://u:p@r.test|r.test/x,direct",
		    "https://r.test|r.test/x,direct" },
		{ "ssh://git@r.test/x", "ssh://git@r.test/x" },
		{ "https://me:12/34@r.test", NOWHERE },
		{ "https://me:12?34@r.test", NOWHERE },
		{ "https://me:12,34@r.test", NOWHERE },
		{ "me:password@r.test", NOWHERE },
		{ "${REGISTRY}", NOWHERE },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		AUTO_FREE char *clean = without_tokens(cases[i][0]);

		assert_string_equal(clean, cases[i][1]);
	}
}

static char *
copy_of(void (*read)(struct filter *, const char *), const char *const *wanted,
    const char *text)
{
	struct filter filter = { .wanted = wanted };

	read(&filter, text);

	char *copy = strings_join(&filter.copy, "");

	strings_free(&filter.copy);
	strings_free(&filter.authorities);
	return copy;
}

/* A file that is cut short anywhere has to keep its secret too. */
static void
check(void (*read)(struct filter *, const char *), const char *const *wanted,
    const char *text, const char *expected)
{
	AUTO_FREE char *copy = copy_of(read, wanted, text);

	assert_string_equal(copy, expected);
	for (size_t i = 0; text[i] != '\0'; i++) {
		AUTO_FREE char *front = xstrndup(text, i);
		AUTO_FREE char *part = copy_of(read, wanted, front);

		assert_null(strstr(part, "SECRET"));
	}
}

TEST(ini_keeps_only_what_is_listed)
{
	check(filter_ini, WORDS("registry", "@*:registry"),
	    "; SECRET\r\n@a:registry = \"https://r.test\" # SECRET\r\n"
	    "odd=SECRET\r\n\"@b:registry\" \"https://u:SECRET@r.test\"",
	    "@a:registry=https://r.test\n\"@b:registry\" \"https://r.test\"\n");
	check(filter_pip, WORDS("*.url"),
	    "[a]\n  odd =\n    url = SECRET\n  url:\n    http://a\n\n    http://b\n",
	    "[a]\nurl=http://a http://b\n");
}

TEST(yaml_keeps_its_nesting)
{
	check(filter_yaml, WORDS("url", "scopes.*.url"),
	    "scopes:\n    a:\n\n        token: SECRET\n        url: 'https://r.test'\n"
	    "    b:\n        token: SECRET\nodd: |\n  url: SECRET\nurl: http://x\n",
	    "scopes: \n  a: \n    url: https://r.test\nurl: http://x\n");
}

TEST(toml_keeps_its_tables_and_lists)
{
	check(filter_toml,
	    WORDS("urls", "index.url", "index.default", "s.*.url"),
	    "odd = \"\"\"\nurls = 'SECRET'\n\"\"\"\nurls = [\n 'http://a', # SECRET\n \"http://b\",\n]\n"
	    "s.a = { token = 'SECRET', url = 'http://c' }\n"
	    "[s.\"https://SECRET@x\"]\nurl = 'http://x'\n"
	    "[[index]]\nurl = 'http://d'\ndefault = true\n[[index]]\nurl = 'http://e'",
	    "urls = [\"http://a\", \"http://b\"]\ns.a = {url = \"http://c\"}\n"
	    "[[index]]\nurl = \"http://d\"\ndefault = true\n[[index]]\nurl = \"http://e\"\n");
}

TEST(xml_keeps_only_the_listed_elements)
{
	check(filter_xml, WORDS("a.url"),
	    "<?xml?><a b='SECRET'><!-- <url>SECRET</url> --><c/><d><url>SECRET</url></d>"
	    "<url><![CDATA[http://u:SECRET@x]]></url></a>",
	    "<a><url>http://x</url>\n</a>\n");
}

TEST(a_gradle_script_is_copied_only_if_every_word_is_known)
{
	const char *const *words = WORDS("maven", "url");

	check(filter_gradle, words,
	    "maven { url 'https://u:SECRET@x' /* SECRET */\n"
	    "credentials(A) { password '}SECRET' }\n}",
	    "maven { url \"https://x\" \n\n}");
	check(filter_gradle, words, "maven { url 'SECRET' }", "");
	check(filter_gradle, words, "maven { SECRET }", "");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_address_loses_its_tokens),
		cmocka_unit_test(ini_keeps_only_what_is_listed),
		cmocka_unit_test(yaml_keeps_its_nesting),
		cmocka_unit_test(toml_keeps_its_tables_and_lists),
		cmocka_unit_test(xml_keeps_only_the_listed_elements),
		cmocka_unit_test(
		    a_gradle_script_is_copied_only_if_every_word_is_known),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
