#!/usr/bin/env bats
# A refusal says how to allow the host, is logged, and can be lifted at once.

load helpers
load network

LOG=/home/alice/.local/state/claude-safe/log

setup_file() {
	prepare_wall
	serve far web "$FAR" 80
}

setup() {
	rm -f "$OPTIONS" "$LOG"* "$P/status"
	set_options
}

teardown() {
	stop_session
	[[ ! -f /home/alice/follower ]] || kill "$(</home/alice/follower)"
}

keep_asking() {
	start_session 'while sleep 0.05; do
		curl -so /dev/null -w "%{http_code}\n" a.ok.test >>status; done'
	eventually test -s "$P/status"
}

gets() { [[ $(tail -n 1 "$P/status") == "$1" ]]; }
answers() { wc -l <"$P/status"; }
answers_exceed() { (($(answers) > $1)); }
logged() { alice claude-safe-log | grep -q "$1"; }

@test "the answer, the last lines and the log name the host and the fix" {
	run --separate-stderr -0 session 'curl -s bad.test:81 bad.test:81'
	[[ $output == *"bad.test:81 is not allowed"*"claude-safe-allow bad.test:81"* ]]
	# shellcheck disable=SC2154
	[[ $stderr == *"refused bad.test:81; to allow it: claude-safe-allow --save bad.test:81"* ]]
	run -0 alice claude-safe-log
	[[ ${#lines[@]} == 1 && $output == *"network  bad.test:81  in $P"* ]]
	[ "$(alice claude-safe-log --json | jq -r .subject)" = bad.test:81 ]
}

@test "a running session follows the options file" {
	keep_asking
	eventually gets 403
	set_options 'network-allow a.ok.test'
	eventually gets 200
	alice sed -i d "$OPTIONS"
	eventually gets 403
}

@test "it follows a link to the file, and a whitelist that the file names" {
	alice mkdir -p dotfiles lists
	alice touch dotfiles/config lists/hosts
	alice ln -sf /home/alice/dotfiles/config "$OPTIONS"
	keep_asking
	eventually gets 403
	printf '%s\n' 'network-whitelist ~/lists/hosts' 'network-allow a.ok.test' |
		alice tee dotfiles/config
	eventually gets 200
	alice sed -i 2d dotfiles/config
	eventually gets 403
	echo 'a\.ok\.test' | alice tee lists/hosts
	eventually gets 200
}

@test "a mistake in the file changes nothing, and is reported" {
	set_options 'network-allow a.ok.test'
	keep_asking
	set_options 'netwrok-allow b.ok.test'
	eventually logged 'config:1: unknown option'
	# The next answer may be to a request that was already under way.
	eventually answers_exceed $(($(answers) + 1))
	[ "$(sort -u "$P/status")" = 200 ]
	stop_session
	grep 'config:1: unknown option' "$LOGS/session"
}

@test "the log is bounded, and --follow keeps up across its rotation" {
	local name

	name=$(printf '%060d.' 1 2 3)
	alice sh -c 'echo $$ >follower; exec claude-safe-log --json --follow' \
		>"$LOGS/followed" 3>&- &
	for round in 1 2 3 4 5; do
		run -0 session "curl -s 'http://${name}r$round-[1-520].test/' >/dev/null"
		[[ $output == *"refused over 500 hosts"* ]]
		eventually grep -q "r$round-500.test" "$LOGS/followed"
	done
	[ "$(wc -l <"$LOGS/followed")" = 2500 ]
	(($(cat "$LOG"* | wc -c) < 1100000))
	logged r5-500.test
	run ! logged r1-1.test
}
