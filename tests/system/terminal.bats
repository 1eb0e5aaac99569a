#!/usr/bin/env bats
# On a real terminal, a session behaves as the program would on its own.
# shellcheck disable=SC2016

load helpers

P=/home/alice/project
WALLS=("" --no-account --no-confine)

setup_file() {
	install_runner
	make_project "$P"
	alice cp "$BATS_TEST_DIRNAME/../terminal_probe.py" "$P/probe"
	alice claude-safe-grant-access "$P"
}

teardown() {
	stop_terminal
	stop_mock
}

# probe WALL [REST OF THE LINE]
probe() {
	start_terminal "$P"
	type_line 'before=$(stty -g)'
	type_line "claude-safe $1 --bash -- -c 'exec python3 probe' ${2:-}"
}

# Waits until the shell runs commands again, on a terminal that is as it was.
back_in_shell() {
	type_line "echo $1:\$?:\$([[ \$(stty -g) == \"\$before\" ]] && echo sane)"
	wait_for_text "$1:$2:sane"
}

at_prompt() { [[ $(screen_text | grep . | tail -n 1) == *'ready$'?(' ') ]]; }
count_of() { screen_text | grep -c "$1" || true; }
launcher() { pgrep -o -u alice -x claude-safe; }

@test "keys, resize, Ctrl-C and the exit status" {
	for wall in "${WALLS[@]}"; do
		probe "$wall"
		wait_for_text 'started 160x50'
		terminal resize-window -x 100 -y 30
		wait_for_text 'SIGWINCH 100x30'
		press C-c
		wait_for_text SIGINT
		type_line one
		wait_for_text 'read one'
		[[ $(count_of SIGINT) == 1 ]]
		type_line 'exit'
		eventually at_prompt
		back_in_shell end 7
	done
}

@test "Ctrl-Z and fg, also by a program that stops itself" {
	for wall in "${WALLS[@]}"; do
		probe "$wall"
		wait_for_text started
		for how in key self group; do
			if [[ $how == key ]]; then press C-z; else type_line "stop-$how"; fi
			eventually at_prompt
			back_in_shell "$how" 148
			type_line fg
			type_line "after-$how"
			wait_for_text "read after-$how"
		done
		type_line exit
		eventually at_prompt
		back_in_shell end 7
	done
}

@test "a resize while it is stopped is there after fg" {
	for wall in "${WALLS[@]}"; do
		probe "$wall"
		wait_for_text started
		press C-z
		eventually at_prompt
		terminal resize-window -x 100 -y 30
		type_line fg
		type_line size
		wait_for_text 'read size 100x30'
	done
}

@test "started in the background, it leaves the keys to the shell until fg" {
	for wall in "${WALLS[@]}"; do
		probe "$wall" '&'
		wait_for_text started
		back_in_shell shell 0
		type_line fg
		type_line one
		wait_for_text 'read one'
		type_line exit
		eventually at_prompt
		back_in_shell end 7
	done
}

@test "in a pipeline, the other program has the keys and Ctrl-C ends both" {
	local reader='read -r a; echo "<$a>"; read -r b </dev/tty; echo "<$a $b>"; cat'

	for wall in "${WALLS[@]}"; do
		start_terminal "$P"
		type_line 'before=$(stty -g)'
		type_line "echo in | claude-safe $wall --bash -- -c 'cat; sleep 60' | ($reader)"
		wait_for_text '<in>'
		type_line key
		wait_for_text '<in key>'
		press C-c
		eventually at_prompt
		back_in_shell end 130
	done
}

@test "with its output in a pipe, it can still read the keys" {
	for wall in "${WALLS[@]}"; do
		probe "$wall" '| cat'
		wait_for_text started
		type_line one
		wait_for_text 'read one 160x50'
		type_line exit
		eventually at_prompt
		back_in_shell end 0
	done
}

@test "a signal to the launcher, or to its job, arrives once" {
	for wall in "${WALLS[@]}"; do
		for job in "" -; do
			probe "$wall"
			wait_for_text started
			for signal in INT TERM HUP QUIT USR1 USR2; do
				alice kill -s "$signal" -- "$job$(launcher)"
				wait_for_text "SIG$signal"
			done
			type_line one
			wait_for_text 'read one'
			screen_text
			[[ $(count_of 'SIG\(INT\|TERM\|HUP\|QUIT\|USR\)') == 6 ]]
			type_line exit
			eventually at_prompt
		done
	done
}

@test "lines that go through a pipe start at the left" {
	# The session must still have the terminal when cat writes to it.
	local script='seq 3; until [ -e seen ]; do sleep 0.05; done'

	for wall in "${WALLS[@]}"; do
		for before in "" "true |"; do
			start_terminal "$P"
			type_line "$before claude-safe $wall --bash -- -c '$script' | cat"
			wait_for_text $'\n1\n2\n3'
			you 'touch seen'
			eventually at_prompt
			you 'rm seen'
		done
	done
}

@test "when the launcher is killed, the shell gets a sane terminal" {
	for wall in "${WALLS[@]}"; do
		probe "$wall"
		wait_for_text started
		alice kill -KILL "$(launcher)"
		eventually bash -c '! pgrep -x "claude-safe|session|init|sudo"'
		back_in_shell end 137
	done
}

@test "closing the terminal ends the session" {
	for wall in "${WALLS[@]}"; do
		start_terminal "$P"
		type_line "claude-safe $wall --bash -- -c 'echo \$((6 * 7))!; sleep 60'"
		wait_for_text '42!'
		stop_terminal
		eventually bash -c '! pgrep -x "sleep|claude-safe|session|init" -u alice,claude-runner'
	done
}

@test "--bash is a shell with job control of its own" {
	for wall in "${WALLS[@]}"; do
		start_terminal "$P"
		type_line 'before=$(stty -g)'
		type_line "claude-safe $wall --bash"
		wait_for_text confined
		type_line 'sh -c "echo \$((6 * 7)).; exec sleep 60"'
		wait_for_text 42.
		press C-z
		wait_for_text Stopped
		type_line 'kill %1; echo in:$CLAUDE_SAFE; tty -s && echo terminal:$?; : >/dev/stderr; wait; exit 3'
		wait_for_text in:1
		wait_for_text terminal:0
		eventually at_prompt
		back_in_shell end 3
		run -1 grep -i 'job control\|process group\|denied' <(screen_text)
	done
}

@test "Claude Code itself is suspended by Ctrl-Z, and comes back" {
	start_mock
	for wall in "${WALLS[@]}"; do
		alice_in "$P" claude-safe ${wall:+"$wall"} --bash -- -c 'jq -n --arg p "$PWD" "{hasCompletedOnboarding: true,
			customApiKeyResponses: {approved: [\"dummy\"]},
			projects: {(\$p): {hasTrustDialogAccepted: true}}}" >"${CLAUDE_CONFIG_DIR:-$HOME}/.claude.json"'
		start_terminal "$P"
		type_line 'before=$(stty -g)'
		type_line "claude-safe $wall"
		wait_for_text '❯'
		press -l abc
		wait_for_text abc
		press C-z
		eventually at_prompt
		back_in_shell stopped 148
		type_line 'clear; fg'
		wait_for_text '❯'
		eventually screen_shows abc
		press -l def
		wait_for_text abcdef
		press C-u
		type_line /exit
		eventually at_prompt
		back_in_shell end 0
	done
}

screen_shows() { terminal capture-pane -p | grep -q "❯.*$1"; }

@test "pipes carry any bytes" {
	head -c 3000000 /dev/urandom >/tmp/bytes
	for wall in "${WALLS[@]}"; do
		start_terminal "$P"
		type_line "cat /tmp/bytes | claude-safe $wall --bash -- -c cat | cmp - /tmp/bytes; echo same:\$?"
		wait_for_text same:0
		alice_in "$P" claude-safe ${wall:+"$wall"} --bash -- -c cat </tmp/bytes | cat >/tmp/copy
		cmp /tmp/bytes /tmp/copy
	done
}

@test "a death by signal is the status" {
	for wall in "${WALLS[@]}"; do
		run -143 alice_in "$P" claude-safe ${wall:+"$wall"} --bash -- -c 'kill $$'
	done
}
