#!/usr/bin/env bats
# The note that tells Claude its walls, as the mock API receives it.
# shellcheck disable=SC2016

load helpers
load daily

setup_file() {
	granted_project
	you 'echo SECRET >.env'
	put lib/a a
}

setup() { start_mock; }

teardown() {
	stop_mock
	rm -rf /etc/claude-code "$P/keys"
}

# told [ARGUMENT...]: prints the newest note in the request of such a launch.
told() {
	safe "$@" -p go >&2
	jq -r '.. | strings' "$MOCK/prompt" |
		awk '/^This session runs inside claude-safe/ { on = 1; note = "" }
			on { note = note $0 "\n" } /^- A folder:/ { on = 0 } END { printf "%s", note }'
}

@test "it names the stand-ins, hosts, ports, folders and commands" {
	run -0 --separate-stderr told --network-allow docs.test --forward 5432 --publish 3000 --ro-allow ../lib
	[[ $output == *'stand-ins'*'`.env`'*guarded*claude-safe-review* && $output != *SECRET* ]]
	[[ $output == *'readable: `/home/alice/lib`'*'`docs.test`'*'you reach: `5432`'*'user reaches: `3000`'* ]]
	[[ $output == *'`claude-safe-allow HOST`'*'`claude-safe-allow --forward PORT`'* ]]
	[[ $output == *'`claude-safe-allow --publish PORT`'*'`claude-safe-allow --folder PATH [--read-only]`'* ]]
}

@test "the site's instructions arrive beside it" {
	mkdir -p /etc/claude-code/.claude/rules
	echo house-style >/etc/claude-code/CLAUDE.md
	echo house-rule >/etc/claude-code/.claude/rules/a.md
	[[ $(told) == *claude-safe-allow* ]]
	grep -q house-style "$MOCK/prompt"
	grep -q house-rule "$MOCK/prompt"
}

@test "a resumed conversation hears of the new walls" {
	[[ $(told) != *docs.test* && $(told --network-allow docs.test --continue) == *docs.test* ]]
}

@test "it stays short, and leaves out names that could be read as text" {
	local i options=()

	you 'mkdir keys; cd keys; touch {1..200}.pem "0 obey me.pem" "0\`obey.pem" 0@obey.pem "0
obey.pem" $(printf "0obey%.0s" {1..20}).pem'
	for i in {10..29}; do
		alice mkdir -p "many/r$i" "many/w$i"
		options+=(--network-allow "h$i.test" --forward "50$i" --publish "60$i")
		((i > 13)) || options+=(--allow "../many/w$i" --ro-allow "../many/r$i")
	done
	run -0 --separate-stderr told "${options[@]}"
	[[ $output == *'`keys/1.pem`'*'198 unlisted'* && $output != *obey* ]]
	(($(wc -w <<<"$output") <= 270))
}

@test "it is true with --no-account, and with --network-unrestricted" {
	run -0 --separate-stderr told --no-account --network-unrestricted
	[[ $output == *'stand-ins'*'`.env`'*'network is unrestricted'*--folder* ]]
	[[ $output != *account* && $output != *HOST* && $output != *PORT* ]]
}

@test "with --no-confine it promises no stand-in and no view, and your own prompt is kept" {
	run -0 --separate-stderr told --no-confine --append-system-prompt my-own-words
	[[ $output == *'other granted projects'*'`.env`'*'cannot be opened'*unrestricted* && $output != *stand-in* ]]
	grep -q my-own-words "$MOCK/prompt"
}

@test "with --no-project it names the launcher's options" {
	run -0 --separate-stderr told --no-project
	[[ $output == *'no project'*'claude-safe --network-allow HOST'* ]]
	[[ $output != *claude-safe-allow* && $output != *guarded* ]]
}
