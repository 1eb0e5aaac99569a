/* The proxy's decisions. No socket is opened here. */
#include <stdlib.h>
#include <string.h>

#include "network/route.h"
#include "tests/unit/unit.h"

#define AUTO_HEAD __attribute__((cleanup(head_free)))
#define AUTO_LIST __attribute__((cleanup(allowlist_free)))

static bool
allows(const char *rule, const char *text)
{
	AUTO_LIST struct allowlist list = { 0 };
	struct target target;

	if (rule != NULL)
		assert_null(allowlist_add(&list, rule));
	return target_parse(text, 443, &target) &&
	    allowlist_allows(&list, &target);
}

TEST(a_wildcard_allows_the_names_below_on_web_ports)
{
	const char *const *refused = WORDS("ok.test", "notok.test",
	    "ok.test.bad.test", "a.ok.test:9999", ".ok.test", "a..ok.test",
	    "a.ok.test..", "bad.test#.ok.test", "bad.test@a.ok.test",
	    "a%2e.ok.test", "a.ok.test:0", "a.ok.test:65979", "a.ok.test:");

	assert_true(allows("*.ok.test", "a.ok.test"));
	assert_true(allows("*.ok.test", "A.OK.TEST."));
	assert_true(allows("*.OK.test.", "a.b.ok.test:80"));
	for (; *refused != NULL; refused++)
		assert_false(allows("*.ok.test", *refused));
	assert_false(allows(NULL, "a.ok.test"));
}

TEST(a_host_allows_itself_and_a_port_only_that_port)
{
	assert_true(allows("ok.test", "ok.test:80"));
	assert_false(allows("ok.test", "a.ok.test"));
	assert_true(allows("ok.test:22", "ok.test:22"));
	assert_false(allows("ok.test:22", "ok.test:443"));
	assert_true(allows("[2001:db8::1]:22", "[2001:DB8:0::1]:22"));
	assert_true(allows("192.0.2.1", "[::ffff:192.0.2.1]"));
}

TEST(a_pattern_covers_whole_labels)
{
	assert_true(allows("~ok\\.test", "OK.test"));
	assert_false(allows("~ok\\.test", "notok.test"));
	assert_false(allows("~ok\\.test", "ok.test.bad.test"));
	assert_false(allows("~ok\\.test", "ok.test:22"));
	assert_true(allows("~(^|\\.)ok\\.test$", "a.ok.test"));
	assert_false(allows("~a|ok\\.test", "a.bad.test"));
	assert_true(allows("~.*", "any.test"));
	assert_false(allows("~.*", "127.1"));
	assert_false(allows("~.*", "0x7f000001"));
}

TEST(a_bad_rule_is_explained)
{
	AUTO_LIST struct allowlist list = { 0 };

	for (const char *const *rule = WORDS("", "*", "*ok.test", "a.*.test",
		 "https://ok.test", "a.test,b.test", "*.192.0.2.1", "::1",
		 "ok.test:http", "~(");
	     *rule != NULL; rule++) {
		AUTO_FREE char *fault = allowlist_add(&list, *rule);

		assert_non_null(fault);
	}
	assert_int_equal(list.host_count + list.pattern_count, 0);
}

static bool
may_reach(const char *rule, const char *text)
{
	struct proxy_config config = { 0 };
	const struct route route = { .target = { "a.ok.test", 443 } };
	struct address address, own;

	assert_null(allowlist_add(&config.allowed, rule));
	assert_true(address_parse(text, &address));
	assert_true(address_parse("192.0.2.7", &own));

	const bool may = route_may_reach(&config, &route, &address, &own, 1);

	allowlist_free(&config.allowed);
	return may;
}

TEST(a_name_may_not_lead_to_a_local_address)
{
	for (const char *const *local = WORDS("127.0.0.1", "127.9.9.9",
		 "0.0.0.0", "::", "::1", "::ffff:127.0.0.1", "169.254.169.254",
		 "64:ff9b::a9fe:a9fe", "fe80::1", "febf::1", "fd00:ec2::254",
		 "224.0.0.1", "255.255.255.255", "192.0.2.7");
	     *local != NULL; local++) {
		assert_false(may_reach("a.ok.test", *local));
		assert_false(may_reach("~.*", *local));
	}
	for (const char *const *other = WORDS("192.0.2.8", "10.1.2.3",
		 "128.0.0.1", "2001:db8::1", "64:ff9b::c000:208");
	     *other != NULL; other++)
		assert_true(may_reach("a.ok.test", *other));
	assert_true(may_reach("127.0.0.1", "::ffff:127.0.0.1"));
	assert_false(may_reach("127.0.0.1:8080", "127.0.0.1"));
}

static enum parsed
parsed(const char *text)
{
	AUTO_HEAD struct head head;

	return head_parse(text, strlen(text), &head);
}

#define POST(fields) "POST / HTTP/1.1\r\n" fields "\r\n\r\n"

TEST(unclear_requests_are_refused)
{
	static const char nul[] = "CONNECT b\0.ok.test:443 HTTP/1.1\r\n\r\n";
	AUTO_HEAD struct head head;

	assert_int_equal(parsed(POST("Content-Length: 1")), PARSED);
	for (const char *const *bad = WORDS(POST("Content-Length: +1"),
		 POST("Content-Length: 1\r\nContent-Length: 1"),
		 POST("Content-Length: 1\r\nTransfer-Encoding: chunked"),
		 POST("Transfer-Encoding: gzip, chunked"),
		 POST("Content-Length : 1"), POST("A: b\r\n c"),
		 POST("A: b\nC: d"), POST("A: b\rC: d"), "\x16\x03\x01",
		 "\r\n\r\n", "CONNECT ok.test HTTP/1.1\r\n\r\n",
		 "GET ftp://ok.test/ HTTP/1.1\r\n\r\n",
		 "GET http://ok.test@bad.test/ HTTP/1.1\r\n\r\n",
		 "PRI * HTTP/2.0\r\n\r\n");
	     *bad != NULL; bad++)
		assert_int_equal(parsed(*bad), PARSE_BAD);
	assert_int_equal(head_parse(nul, sizeof(nul) - 1, &head), PARSE_BAD);
}

TEST(a_head_may_come_in_pieces_up_to_its_limit)
{
	static const char text[] = POST("A: b");
	AUTO_FREE char *endless = xcalloc(HEAD_MAX + 1, 1);
	struct head head;

	for (size_t i = 0; i < strlen(text); i++)
		assert_int_equal(head_parse(text, i, &head), PARSE_MORE);
	memset(endless, 'a', HEAD_MAX);
	assert_int_equal(parsed(endless + 1), PARSE_MORE);
	assert_int_equal(parsed(endless), PARSE_BAD);
}

static enum parsed
chunk(const char *text, struct body *body)
{
	return chunk_parse(text, strlen(text), body);
}

TEST(chunks_are_counted)
{
	struct body body = { .chunked = true };

	assert_int_equal(chunk("1f\r", &body), PARSE_MORE);
	assert_int_equal(chunk("1;x\r\n", &body), PARSE_BAD);
	assert_int_equal(chunk("\r\n", &body), PARSE_BAD);
	assert_int_equal(chunk("ffffffffffffffff\r\n", &body), PARSE_BAD);
	assert_int_equal(chunk("1F\r\n", &body), PARSED);
	assert_int_equal(body.run, 4 + 31);
	assert_int_equal(chunk("0\r\n\r\n", &body), PARSE_BAD);
	assert_int_equal(chunk("\r\n0\r\nA: b\r\n", &body), PARSE_BAD);
	assert_int_equal(chunk("\r\n0\r\n\r\nGET", &body), PARSED);
	assert_int_equal(body.run, 7);
	assert_false(body.chunked);
}

/* The head that is sent on, or NULL if the request is refused. */
static char *
sent(const char *text, const char *pass)
{
	struct proxy_config config = { .settings = {
					   [PROXY_API] = "https://api.test/x",
					   [PROXY_PLACEHOLDER] = "held",
					   [PROXY_KEY] = "KEY",
					   [PROXY_TOKEN] = "TOKEN",
					   [PROXY_PASS] = pass,
				       } };
	AUTO_HEAD struct head head;
	struct route route;

	assert_null(allowlist_add(&config.allowed, "api.test"));
	assert_int_equal(head_parse(text, strlen(text), &head), PARSED);

	const enum routing verdict = route_find(&config, &head, &route);

	allowlist_free(&config.allowed);
	return verdict == ROUTE_OPEN ? route_head(&config, &head, &route)
				     : NULL;
}

TEST(the_key_goes_to_the_api_alone)
{
	assert_made(sent(POST("Host: bad.test\r\nx-api-key: held\r\n"
			      "Authorization: Bearer held\r\nEcho: held\r\n"
			      "X-Forwarded-Host: bad.test\r\n"
			      "Content_Length: 9"),
			NULL),
	    POST("Host: api.test\r\nx-api-key: KEY\r\n"
		 "Authorization: Bearer TOKEN\r\nEcho: held"));
	assert_made(sent(POST("X-Api-Key: other"), NULL),
	    POST("Host: api.test\r\nX-Api-Key: other"));
	assert_made(
	    sent("POST http://api.test HTTP/1.1\r\nX-Api-Key: held\r\n\r\n",
		NULL),
	    POST("Host: api.test\r\nX-Api-Key: held"));
	assert_null(sent("TRACE / HTTP/1.1\r\nX-Api-Key: held\r\n\r\n", NULL));
	assert_null(sent("GET / HTTP/1.1\r\nContent-Length: 5\r\n\r\n", NULL));
}

TEST(a_shared_port_needs_its_pass)
{
	assert_null(sent("GET http://api.test/ HTTP/1.1\r\n\r\n", "Basic cA"));
	assert_made(sent("GET http://api.test/ HTTP/1.1\r\n"
			 "Proxy-Authorization: Basic cA\r\n\r\n",
			"Basic cA"),
	    "GET / HTTP/1.1\r\nHost: api.test\r\n\r\n");
}

static bool
indirect(const char *no_proxy, const char *text)
{
	const struct proxy_config config = { .settings = {
						 [PROXY_COMPANY] = "proxy.test",
						 [PROXY_DIRECT] = no_proxy,
					     } };
	struct route route = { 0 };

	assert_true(target_parse(text, 443, &route.target));
	return route_is_indirect(&config, &route);
}

TEST(no_proxy_exempts_from_the_company_proxy)
{
	assert_true(indirect(NULL, "a.test"));
	assert_false(indirect(NULL, "localhost"));
	assert_false(indirect("*", "a.test"));
	assert_false(indirect("x.test, .Corp.test", "git.corp.test"));
	assert_true(indirect("corp.test", "notcorp.test"));
	assert_true(indirect("corp.test:8443", "corp.test"));
	assert_false(indirect("10.0.0.0/9", "10.127.0.1"));
	assert_true(indirect("10.0.0.0/9", "10.128.0.1"));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
		    a_wildcard_allows_the_names_below_on_web_ports),
		cmocka_unit_test(
		    a_host_allows_itself_and_a_port_only_that_port),
		cmocka_unit_test(a_pattern_covers_whole_labels),
		cmocka_unit_test(a_bad_rule_is_explained),
		cmocka_unit_test(a_name_may_not_lead_to_a_local_address),
		cmocka_unit_test(unclear_requests_are_refused),
		cmocka_unit_test(a_head_may_come_in_pieces_up_to_its_limit),
		cmocka_unit_test(chunks_are_counted),
		cmocka_unit_test(the_key_goes_to_the_api_alone),
		cmocka_unit_test(a_shared_port_needs_its_pass),
		cmocka_unit_test(no_proxy_exempts_from_the_company_proxy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
