#!/usr/bin/env bats
# Only allowed hosts can be reached, and only through the proxy.

load helpers
load network

setup_file() {
	prepare_wall
	make_certificate a.ok.test
	serve far web "$FAR" 80
	serve far-tls web "$FAR" 443 /srv/server.pem
	serve far-9999 web "$FAR" 9999
	serve far-echo echo "$FAR" 53
	serve near web "$NEAR" 80
	serve loop web 127.0.0.1 80
	serve loop-echo echo 127.0.0.1 7000
	serve abstract abstract mine
	alice cp /srv/ca.pem "$P"
}

setup() { set_options; }
teardown() { stop_session; }

# status_of URL...: a script that prints each status, plain and by tunnel.
status_of() {
	printf 'set +e;'
	printf "curl -so /dev/null -w '%%{http_code} ' %s;" "$@"
	printf "curl -pso /dev/null -w '%%{http_connect} ' %s;" "$@"
	echo true
}

@test "a wildcard allows the names below it, on ports 80 and 443" {
	run --separate-stderr -0 session --network-allow '*.ok.test' "$(status_of \
		a.ok.test A.OK.TEST. notok.test ok.test ok.test.bad.test a.ok.test:9999)"
	[ "$output" = "200 200 403 403 403 403 200 200 403 403 403 403 " ]
	[ ! -s "$LOGS/far-9999" ]
	run --separate-stderr -0 session --network-allow a.ok.test:9999 \
		"$(status_of a.ok.test:9999 a.ok.test)"
	[ "$output" = "200 403 200 403 " ]
}

@test "with no options nothing of the kind is allowed" {
	run --separate-stderr -0 session "$(status_of a.ok.test "$FAR")"
	[ "$output" = "403 403 403 403 " ]
}

@test "a whitelist is read as it was saved, and never from a project" {
	printf '\xef\xbb\xbf# ours\r\n[ab]\\.ok\\.test \r\nok\\.test' | alice tee hosts >/dev/null
	set_options 'network-whitelist ~/hosts'
	run --separate-stderr -0 session "$(status_of b.ok.test ok.test notok.test)"
	[ "$output" = "200 200 403 200 200 403 " ]
	set_options
	alice cp hosts "$P"
	alice ln -s /home/alice/hosts "$P/link"
	for file in hosts link; do
		run -125 session --network-whitelist "$file" true
		[[ $output == *"a session could change it"* ]]
	done
}

@test "a bad rule stops the launch, and says why" {
	run -125 session --network-allow https://a.ok.test/ true
	[[ $output == *"give the host alone"* ]]
	printf 'fine\n(\n' | alice tee bad >/dev/null
	run -125 session --network-whitelist /home/alice/bad true
	[[ $output == *"bad:2: not a regular expression"* ]]
}

@test "an allowed name that leads to this machine is refused" {
	run --separate-stderr -0 session --network-allow '*.ok.test' \
		"$(status_of a.ok.test loop.ok.test own.ok.test)"
	[ "$output" = "200 403 403 200 403 403 " ]
	[ ! -s "$LOGS/near" ]
	[ ! -s "$LOGS/loop" ]
	run --separate-stderr -0 session --network-allow '*.ok.test' --network-allow "$NEAR" \
		"$(status_of loop.ok.test own.ok.test)"
	[ "$output" = "403 200 403 200 " ]
}

@test "each request on a connection is judged, and names its own host" {
	run --separate-stderr -0 session --network-allow '*.ok.test' \
		'curl -s -H "Host: bad.test" a.ok.test b.ok.test bad.test a.ok.test'
	[[ $output == *'"a.ok.test"'*'"b.ok.test"'*'bad.test:80 is not allowed'*'"a.ok.test"'* ]]
	run ! grep bad.test "$LOGS/far"
}

@test "raw TCP, UDP, your loopback and your abstract sockets are out of reach" {
	local probe="set +e; for to in TCP:$FAR:53 UDP:$FAR:53 TCP:127.0.0.1:7000 \
		UDP:127.0.0.1:7000 ABSTRACT-CONNECT:mine; do
		echo hello | socat -t 1 - \$to 2>/dev/null | grep -c hello; done | xargs"

	run --separate-stderr -0 session --network-allow "$FAR:53" "$probe"
	[ "$output" = "0 0 0 0 0" ]
	[ -z "$(cat "$LOGS"/{far-echo,loop-echo,abstract})" ]
	run --separate-stderr -0 session --network-unrestricted "$probe"
	[[ $output == "1 1 1 1 "* ]]
	run --separate-stderr -0 session --no-confine "$probe"
	[ "$output" = "1 1 1 1 1" ]
}

@test "the wall stands without the account" {
	run --separate-stderr -0 session --no-account --network-allow a.ok.test \
		"curl -s --noproxy '*' $FAR || $(status_of a.ok.test bad.test)"
	[ "$output" = "200 403 200 403 " ]
}

@test "curl, git, npm and Node's fetch reach an allowed host" {
	mkdir -p "$LOGS/far-tls.d/files"
	git -c safe.directory='*' clone -q --bare --no-local \
		-u 'git -c safe.directory="*" upload-pack' "$P" "$LOGS/far-tls.d/files/r.git"
	git -C "$LOGS/far-tls.d/files/r.git" update-server-info
	echo '{"name": "p", "dist-tags": {"latest": "1.2.3"},
		"versions": {"1.2.3": {"name": "p", "version": "1.2.3"}}}' >"$LOGS/far-tls.d/files/p"
	run --separate-stderr -0 session --network-allow a.ok.test '
		set -e
		export GIT_SSL_CAINFO=$PWD/ca.pem
		curl -fsS --cacert ca.pem https://a.ok.test/curl
		git clone -q https://a.ok.test/files/r.git /tmp/r && cat /tmp/r/README
		npm view --no-update-notifier --fetch-retries 0 --cafile ca.pem \
			--registry https://a.ok.test/files/ p version
		echo "$NODE_USE_ENV_PROXY"'
	[[ $output == *reached*$'\nhello\n1.2.3\n1' ]]
	# Before 22.21, Node's fetch cannot be sent to a proxy.
	node --use-env-proxy -e '' || return 0
	run --separate-stderr -0 session --network-allow a.ok.test \
		"node -e 'fetch(\"http://a.ok.test\").then(r => console.log(r.status))'"
	[ "$output" = 200 ]
}

@test "a tunnel carries a greeting, and an answer after the end of input" {
	run --separate-stderr -0 session --network-allow a.ok.test:53 \
		'head -c 5000000 /dev/zero | /usr/local/libexec/claude-safe/connect a.ok.test 53'
	[ "$output" = $'hello\ngot 5000000' ]
}
