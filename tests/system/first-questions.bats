#!/usr/bin/env bats
# The questions on the way to the first prompt.

load helpers

setup() { start_mock; }

teardown() {
	stop_terminal
	stop_mock
	eventually none_running -x claude-safe
}

# The build between the first two takes minutes, so install.sh is told no.
@test "three questions lead from a clone to the first prompt, and none to the second" {
	make_project "$P"
	start_terminal "$P"
	type_line "$PWD/install.sh; claude-safe-install && claude-safe"
	wait_for_text 'Go ahead? [Y/n]'
	type_line n
	wait_for_text 'optional steps]'
	press Enter
	wait_for_text 'let Claude trust'
	screen_text >/tmp/questions
	press Enter
	wait_for_text 'Claude Code v'
	[[ $(grep -c '? \[' /tmp/questions) == 3 ]]
	type_line first-prompt
	eventually grep -qs first-prompt "$MOCK/prompt"
	type_line /exit
	wait_for_text 'run instead'
	type_line 'claude-safe second-prompt'
	eventually grep -qs second-prompt "$MOCK/prompt"
	[ ! -e /home/alice/.claude.json ]
}

@test "a grant that did not speak of trust leaves Claude's question" {
	install_runner
	make_project /home/alice/other
	alice claude-safe-grant-access other
	start_terminal /home/alice/other
	type_line claude-safe
	wait_for_text 'trust this folder'
}
