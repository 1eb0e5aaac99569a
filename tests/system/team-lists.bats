#!/usr/bin/env bats
# include: https://..., against a server on loopback.

load helpers
load sync

WWW=/srv/team

setup_file() {
	mkdir "$WWW"
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=team \
		-addext subjectAltName=IP:127.0.0.1 -keyout "$WWW/key.pem" -out "$WWW/cert.pem"
	python3 "$BATS_TEST_DIRNAME/../team_server.py" "$WWW" >"$WWW/port" 2>/dev/null 3>&- &
	echo $! >"$WWW/pid"
	eventually test -s "$WWW/port"
}

teardown_file() { kill "$(<"$WWW/pid")"; }

setup() {
	fresh_home
	PORT=$(<"$WWW/port")
	URL=https://127.0.0.1:$PORT
	USER_ENV+=("SSL_CERT_FILE=$WWW/cert.pem")
	echo team >"$WWW/list"
	list mine "include: $URL/list"
}

@test "a team list adds rules, and cancels none of yours" {
	echo '!mine' >>"$WWW/list"
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/mine) Read(**/team)' ]]
	echo newer >"$WWW/list"
	run -1 alice sync-deny-paths --check
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/mine) Read(**/newer)' ]]
}

@test "other commands read the copy, and refuse without one" {
	alice sync-deny-paths --dry-run
	fails_saying 'sync-deny-paths fetches it' sync-aiignore --conf "$LIST"
	alice sync-deny-paths
	echo newer >"$WWW/list"
	alice_in "$P" sync-aiignore --conf "$LIST"
	grep -x team "$P/.aiignore"
}

@test "a bad answer leaves the last good copy" {
	alice sync-deny-paths
	for answer in 'true' 'echo <html>' 'echo ../x' 'echo include: x' 'seq 300000' gone; do
		# shellcheck disable=SC2086
		if [[ $answer == gone ]]; then rm "$WWW/list"; else $answer >"$WWW/list"; fi
		run -0 alice sync-deny-paths
		[[ $output == *'cannot fetch'* && $(deny_rules) == 'Read(**/mine) Read(**/team)' ]]
	done
}

@test "the certificate and its name are verified" {
	fails_saying certificate env -u SSL_CERT_FILE sync-deny-paths
	list "include: https://localhost:$PORT/list"
	fails_saying certificate sync-deny-paths
	[[ ! -e $SETTINGS ]]
}

@test "only https is used, also after a redirect" {
	list "include: http://127.0.0.1:$PORT/list"
	fails_saying 'needs an https:// URL' sync-deny-paths
	list "include: $URL/to/http://127.0.0.1:$PORT/list"
	fails_saying 'Unsupported protocol' sync-deny-paths
	list "include: $URL/to/$URL/list"
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/team)' ]]
}

@test "a password or a token in the URL is not printed" {
	list "include: https://u:dummy1@127.0.0.1:$PORT/none?token=dummy2"
	run -1 alice sync-deny-paths
	[[ $output == *"$URL/none"* && $output != *dummy* ]]
}
