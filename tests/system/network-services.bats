#!/usr/bin/env bats
# Published and forwarded ports, the editor's link, and git over ssh.

load helpers
load network

setup_file() {
	prepare_wall
	serve one web 127.0.0.1 5001
	serve two web 127.0.0.1 5002
}

teardown() {
	stop_session
	stop_mock
}

fetch() { curl -fs -m 20 --noproxy '*' "$@"; }

@test "a published server is reached, on loopback only" {
	start_session --publish 6001 --publish 6002 --publish 6004 '
		python3 -m http.server -b 0.0.0.0 6001 &
		python3 -m http.server -b ::1 6002 &
		python3 -m http.server -b 0.0.0.0 6003 &
		until curl -fso unpublished 127.0.0.1:6003/README; do sleep 0.05; done'
	eventually test -s "$P/unpublished"
	eventually fetch 127.0.0.1:6001/README
	eventually fetch 127.0.0.1:6002/README
	[ "$(fetch '[::1]:6001/README')" = hello ]
	run ! fetch 127.0.0.1:6003/README
	run ! fetch 127.0.0.1:6004/README
	run ! fetch "$NEAR:6001/README"
	[ "$(fetch -Z --parallel-max 100 '127.0.0.1:6004/[1-200]' '127.0.0.1:6001/README' 2>/dev/null)" = hello ]
	stop_session
	[ -z "$(ss -Hltn 'sport >= 6001 and sport <= 6004')" ]
}

@test "of two servers of yours, only the forwarded one is reached" {
	run --separate-stderr -7 session --forward 5001 \
		'curl -s 127.0.0.1:5001 localhost:5001 127.0.0.1:5002'
	[[ $output == *127.0.0.1:5001*localhost:5001* ]]
	[ ! -s "$LOGS/two" ]
}

@test "a port that cannot be used stops the launch" {
	run -125 session --publish 5001 true
	[[ $output == *"cannot publish port 5001: Address already in use"* ]]
	run -125 session --forward 80 true
	[[ $output == *"give a port from 1024"* ]]
	run -125 session --publish 31280 true
	run -125 session --publish 6001 --forward 6001 true
}

@test "Claude reaches the editor with --ide, and only then" {
	local pid

	start_terminal "$P"
	pid=$(pgrep -u alice '^tmux')
	alice mkdir -p .claude/ide
	jq -n --argjson pid "$pid" --arg folder "$P" '{pid: $pid, ideName: "Test",
		workspaceFolders: [$folder], transport: "ws", authToken: "ide-token"}' |
		alice sh -c 'umask 077; cat >.claude/ide/5002.lock'
	USER_ENV=(CLAUDE_CODE_SSE_PORT=5002)
	# shellcheck disable=SC2016
	run --separate-stderr -7 session \
		'set +e; echo $CLAUDE_CODE_SSE_PORT; cat ~/.claude/ide/*; curl -s 127.0.0.1:5002'
	[ -z "$output" ]
	session "jq -n --arg p $P '{hasCompletedOnboarding: true,
		projects: {(\$p): {hasTrustDialogAccepted: true}}}' >~/.claude.json"
	start_mock
	type_line "ANTHROPIC_AUTH_TOKEN=dummy ${USER_ENV[1]} ${USER_ENV[3]} claude-safe --ide"
	eventually grep -q ide-token "$LOGS/two" || { screen_text && false; }
	stop_terminal
}

@test "git works over ssh, with the keys that were set aside" {
	alice mkdir -p .claude/ssh .ssh
	alice ssh-keygen -q -t ed25519 -N '' -f .claude/ssh/id_ed25519
	alice ssh-keygen -q -t ed25519 -N '' -f .ssh/id_rsa
	ssh-keygen -q -t ed25519 -N '' -f /srv/host_key
	bob mkdir -m 700 .ssh
	bob tee .ssh/authorized_keys </home/alice/.claude/ssh/id_ed25519.pub
	bob git init -q --bare -b main r.git
	usermod -p '*' bob
	mkdir -p /run/sshd
	far /usr/sbin/sshd -f /dev/null -h /srv/host_key -o PidFile=/srv/sshd.pid 3>&-
	eventually test -s /srv/sshd.pid
	cat /srv/sshd.pid >>"$LOGS/pids"
	rm "$(command -v socat)"

	run -128 session --network-allow a.ok.test 'git push bob@a.ok.test:r.git main'
	[[ $output == *"a.ok.test:22 is not allowed; ask the user to run"* ]]
	for wall in --network-allow=a.ok.test:22 --network-unrestricted; do
		session "$wall" 'git push bob@a.ok.test:r.git main'
	done
	session --no-account --network-allow a.ok.test:22 'git ls-remote bob@a.ok.test:r.git'
	[ "$(bob git -C r.git show main:README)" = hello ]
	run --separate-stderr -1 session 'ls ~/.ssh; touch ~/.ssh/config'
	[ "$output" = $'id_ed25519\nid_ed25519.pub' ]
}
