#include <string.h>
#include <unistd.h>

#include "network/route.h"
#include "runner/plan/network/settings.h"
#include "runner/plan/network/shared.h"
#include "tests/unit/unit.h"

static enum routing
verdict_on(const struct strings *words, const char *line, const char *field,
    const char *value)
{
	AUTO_FREE char *text =
	    format("%s HTTP/1.1\r\n%s%s\r\n\r\n", line, field, value);
	__attribute__((cleanup(head_free))) struct head head;
	struct proxy_config config = { 0 };
	struct route route;

	for (size_t i = 0; i < PROXY_SETTINGS; i++)
		config.settings[i] = words->items[i];
	assert_int_equal(head_parse(text, strlen(text), &head), PARSED);
	return route_find(&config, &head, &route);
}

TEST(a_shared_proxy_serves_its_own_session_alone)
{
	static struct plan plan;
	static char *nothing[1];
	AUTO_STRINGS struct strings ports = { 0 };
	struct request *request = &plan.request;
	struct strings *words = &plan.network.settings;

	environ = nothing;
	request_setenv(request, "ANTHROPIC_API_KEY", "real");
	proxy_settings(&plan, &ports);

	AUTO_FREE char *usual = xstrdup(words->items[PROXY_PLACEHOLDER]);

	proxy_share(request, words, 50000, "0123456789abcdef");

	const char *key = request_getenv(request, "ANTHROPIC_API_KEY");

	assert_string_equal(request_getenv(request, "HTTPS_PROXY"),
	    "http://session:0123456789abcdef@127.0.0.1:50000");
	assert_string_equal(request_getenv(request, "ANTHROPIC_BASE_URL"),
	    "http://127.0.0.1:50000");
	assert_true(ends_with(key, usual));
	assert_int_equal(
	    verdict_on(words, "POST /", "X-Api-Key: ", key), ROUTE_OPEN);
	assert_int_equal(
	    verdict_on(words, "POST /", "X-Api-Key: ", usual), ROUTE_NO_PASS);
	assert_int_equal(
	    verdict_on(words, "CONNECT a.test:443", "Proxy-Authorization: ",
		"Basic c2Vzc2lvbjowMTIzNDU2Nzg5YWJjZGVm"),
	    ROUTE_UNLISTED);
	assert_int_equal(
	    verdict_on(words, "CONNECT a.test:443", "A: ", "b"), ROUTE_NO_PASS);
}

TEST(java_keeps_to_ipv4_and_your_options_come_last)
{
	static struct plan plan;
	AUTO_STRINGS struct strings ports = { 0 };
	struct request *request = &plan.request;
	struct strings *words = &plan.network.settings;

	proxy_settings(&plan, &ports);
	proxy_share(request, words, 50000, "secret");
	assert_string_equal(request_getenv(request, "JAVA_TOOL_OPTIONS"),
	    "-Djava.net.preferIPv4Stack=true");
	request_setenv(request, "JAVA_TOOL_OPTIONS", "-Xmx1g");
	proxy_share(request, words, 50000, "secret");
	assert_string_equal(request_getenv(request, "JAVA_TOOL_OPTIONS"),
	    "-Djava.net.preferIPv4Stack=true -Xmx1g");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_shared_proxy_serves_its_own_session_alone),
		cmocka_unit_test(java_keeps_to_ipv4_and_your_options_come_last),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
