#!/usr/bin/env bats
# The API key and the company proxy's password never enter the session.

load helpers
load network

setup_file() {
	prepare_wall
	make_certificate api.test api.anthropic.com platform.claude.com proxy.test
	serve far web "$FAR" 80
	serve api web "$FAR" 443 /srv/server.pem
	serve company proxy 127.0.0.1 3128 'me:p@ss-secret'
	serve company-tls proxy "$FAR" 3129 'me:p@ss-secret' /srv/server.pem
}

setup() {
	USER_ENV=(NODE_EXTRA_CA_CERTS=/srv/ca.pem ANTHROPIC_API_KEY=real-secret)
	truncate -s 0 "$LOGS"/{far,api,company,company-tls}
}

teardown() {
	stop_session
	stop_mock
}

# Prints every variable, argument and file of the session that holds "-secret".
# shellcheck disable=SC2016
SEARCH='set +e; grep -rsa -e "[-]secret" /proc/[0-9]*/{environ,cmdline} "$HOME" /run /tmp /var/lib/claude*'
# shellcheck disable=SC2016
API='curl -sS -H "x-api-key: $ANTHROPIC_API_KEY"'
LOGIN=/var/lib/claude-runner/login/.credentials.json

sent() { jq -r "$2" "$LOGS/$1" | xargs; }

@test "Claude Code completes a run without seeing the key" {
	start_mock "$(call Bash command "echo \$ANTHROPIC_API_KEY; $SEARCH; true")"
	USER_ENV+=(ANTHROPIC_API_KEY=real-secret)
	run --separate-stderr -0 safe "${CLAUDE_GO[@]}"
	[ "$output" = "done" ]
	[ "$(call_result 0)" = sk-ant-claude-safe-placeholder ]
	grep -q real-secret "$MOCK/requests"
	run ! grep placeholder "$MOCK/requests"
	run session --network-unrestricted "$SEARCH"
	[[ $output == *real-secret* ]]
}

@test "every request of a connection gets the key, over TLS, with its body" {
	alice sh -c "head -c 3000000 /dev/urandom >$P/body"
	run --separate-stderr -0 session "
		$API --data-binary @body \$ANTHROPIC_BASE_URL/{1,2} --next ${API#curl} \
			-H 'Transfer-Encoding: chunked' --data-binary @body \$ANTHROPIC_BASE_URL/{3,4}"
	[ "$(jq -r .sha256 <<<"$output" | uniq)  -" = "$(sha256sum <"$P/body")" ]
	[ "$(sent api '.headers["x-api-key"]')" = "real-secret real-secret real-secret real-secret" ]
	[ "$(jq .client "$LOGS/api" | uniq | wc -l)" = 1 ]
	run --separate-stderr -0 session "$API \$ANTHROPIC_BASE_URL/bulk/20000000 | wc -c"
	[ "$output" = 20000000 ]
}

@test "it goes to the configured host alone" {
	USER_ENV+=(ANTHROPIC_BASE_URL=https://api.test/base ANTHROPIC_AUTH_TOKEN=token-secret)
	session --network-allow a.ok.test "$API http://a.ok.test/
		$API -H 'Host: a.ok.test' -H \"Authorization: Bearer \$ANTHROPIC_AUTH_TOKEN\" \
			\$ANTHROPIC_BASE_URL/v1"
	[ "$(sent far '.headers["x-api-key"]')" = sk-ant-claude-safe-placeholder ]
	[ "$(sent api '.path, .headers.host, .headers.authorization')" = \
		"/base/v1 api.test Bearer token-secret" ]
}

@test "a server with the wrong certificate does not get it" {
	USER_ENV+=(ANTHROPIC_BASE_URL=https://bad.test)
	run --separate-stderr -0 session "$API \$ANTHROPIC_BASE_URL/"
	[[ $output == *"cannot reach bad.test:443"*certificate* ]]
	USER_ENV=(ANTHROPIC_API_KEY=real-secret)
	run --separate-stderr -0 session "$API \$ANTHROPIC_BASE_URL/"
	[[ $output == *"cannot reach api.anthropic.com:443"*certificate* ]]
	[ ! -s "$LOGS/api" ]
}

@test "a reply is streamed as it comes" {
	start_session "$API -N \$ANTHROPIC_BASE_URL/stream >streamed"
	eventually grep -q first "$P/streamed"
	touch "$LOGS/api.go"
	eventually grep -q last "$P/streamed"
}

@test "without a key, a gateway on your loopback is still reached" {
	start_mock
	USER_ENV+=(ANTHROPIC_API_KEY= CLAUDE_CODE_OAUTH_TOKEN=dummy)
	run --separate-stderr -0 safe "${CLAUDE_GO[@]}"
	[ "$output" = "done" ]
}

@test "an expired login is refreshed through the proxy" {
	mkdir -p "$LOGS/api.d/v1/oauth"
	echo '{"access_token": "fresh", "refresh_token": "next", "expires_in": 28800,
		"scope": "user:inference"}' >"$LOGS/api.d/v1/oauth/token"
	start_mock
	USER_ENV+=(ANTHROPIC_API_KEY=)
	jq -n '{claudeAiOauth: {accessToken: "stale", refreshToken: "once", expiresAt: 1,
		scopes: ["user:inference"]}}' | runuser -u claude-runner -- tee $LOGIN
	safe "${CLAUDE_GO[@]}"
	grep -q 'Bearer fresh' "$MOCK/requests"
	[ "$(sent api 'select(.path == "/v1/oauth/token").headers.host')" = platform.claude.com ]
	grep -q next $LOGIN
	rm $LOGIN
}

@test "allowed hosts go through the company's proxy, and its password stays outside" {
	local proxy log

	for proxy in company=http://me:p%40ss-secret@127.0.0.1:3128 \
		company-tls=https://me:p%40ss-secret@proxy.test:3129; do
		log=${proxy%%=*}
		USER_ENV+=("HTTPS_PROXY=${proxy#*=}" NO_PROXY=b.ok.test)
		run --separate-stderr -0 session --network-allow '*.ok.test' "
			curl -s a.ok.test b.ok.test bad.test; $API \$ANTHROPIC_BASE_URL/; $SEARCH; true"
		[[ $output == *'"a.ok.test"'*'"b.ok.test"'*"not allowed"*'"api.anthropic.com"'* ]]
		[[ $output != *-secret* ]]
		[ "$(sent "$log" .)" = "a.ok.test:80 api.anthropic.com:443" ]
	done
	USER_ENV+=(HTTPS_PROXY=http://me:wrong-secret@127.0.0.1:3128)
	run -0 session --network-allow a.ok.test 'curl -s a.ok.test'
	[[ $output == *"your own proxy answered 407"* && $output != *-secret* ]]
}

@test "the proxy is confined, and hidden from its own account" {
	start_session "$API \$ANTHROPIC_BASE_URL/ >answer"
	eventually grep -q reached "$P/answer"
	proxy=$(pgrep -u claude-runner -x proxy)
	grep -q '^Seccomp:.2' "/proc/$proxy/status"
	[ "$(stat -c %U "/proc/$proxy/mem")" = root ]
	stop_session
	run ! pgrep -u claude-runner
}
