#!/usr/bin/env bats
# The first sessions: the exit's last lines, and earlier conversations.
# shellcheck disable=SC2016

load helpers
load daily

setup_file() {
	granted_project
	put .claude.json "{\"projects\": {\"$P\": {\"hasTrustDialogAccepted\": true}}}"
}

setup() { start_mock; }

teardown() {
	stop_terminal
	stop_mock
	eventually none_running -x claude-safe
}

last_line() { screen_text | grep . | grep -B 1 "^$1" | head -n 1; }

# plain FOLDER PROMPT: a conversation of plain claude's. Prints its id.
plain() { alice_in "$1" claude -p "$2" --output-format json </dev/null | jq -er .session_id; }

# answering ANSWER ARGUMENTS: a launch on a terminal that must ask about a copy.
answering() {
	start_terminal "$P"
	type_line "claude-safe $2; echo ended-\$?"
	wait_for_text 'sessions a copy?'
	type_line "$1"
	eventually eval 'screen_text | grep -q "^ended-[0-9]"'
}

@test "the last line is the command that resumes, with your options" {
	local command

	start_terminal "$P"
	type_line 'claude-safe --no-account remember-me; echo ended-$?'
	eventually grep -qs remember-me "$MOCK/prompt"
	wait_for_text '● done'
	type_line /exit
	wait_for_text ended-0
	command=$(last_line ended-0)
	command=${command#*run instead: }
	[[ $command == "claude-safe --no-account --resume "* ]]
	screen_has $'\n'"claude --resume ${command##* }"
	type_line "$command -p again; echo printed-\$?"
	wait_for_text printed-0
	grep -q 'remember-me.*again' "$MOCK/prompt"
	[[ $(last_line printed-0) == *done* ]]
}

@test "a session with nothing asked of it advises no host and no resuming" {
	alice rm .config/claude-safe/config
	start_terminal "$P"
	type_line 'env -u CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC claude-safe --debug-file log; echo ended-$?'
	eventually grep -qs 'Failed to fetch changelog' "$P/log"
	eventually grep -qsi 'Official marketplace' "$P/log"
	type_line /exit
	wait_for_text ended-0
	run ! screen_has refused
	run ! screen_has --resume
}

@test "a command's try at a host that Claude also tries is heard of" {
	start_mock "$(call Bash command 'curl -s https://raw.githubusercontent.com/ https://downloads.claude.ai/')"
	start_terminal "$P"
	type_line 'env -u CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC claude-safe --no-account go --permission-mode default --allowedTools Bash'
	eventually call_failed 0
	wait_for_text '● done'
	type_line /exit
	wait_for_text 'refused 2 hosts ('
	screen_has raw.githubusercontent.com:443
}

@test "plain claude's conversation is continued only after a yes, which is asked once" {
	local id before

	id=$(plain "$P" from-outside)
	before=$(snapshot /home/alice/.claude/projects/*/*; cat /home/alice/.claude/projects/*/*.jsonl)
	run ! safe --resume "$id" -p more
	[[ $output == *"may hold secrets"*"on a terminal"*"No conversation found"* ]]
	answering '' '--continue -p more'
	run ! grep -q from-outside "$MOCK/prompt"
	run -0 safe --continue -p more
	[[ $output != *secrets* ]]
	answering y "--resume $id -p moved-in"
	grep -q 'from-outside.*moved-in' "$MOCK/prompt"
	run -0 safe --resume "$id" -p once-more
	[[ $output != *secrets* ]]
	grep -q 'from-outside.*moved-in.*once-more' "$MOCK/prompt"
	[[ $(snapshot /home/alice/.claude/projects/*/*; cat /home/alice/.claude/projects/*/*.jsonl) == "$before" ]]
}

@test "what plain claude adds later is asked about, and --continue takes the newest" {
	local id

	id=$(plain "$P" newest)
	answering y '--resume no-such-name -p more'
	alice_in "$P" claude --resume "$id" -p added-later </dev/null
	session '! grep -rq added-later ~/.claude/projects'
	answering y '--continue -p more'
	grep -q 'newest.*added-later' "$MOCK/prompt"
}

@test "another folder's conversations stay out, though Claude files them together" {
	local P=/home/alice/café-b

	make_project "$P"
	grant .
	alice mkdir -p café/b
	plain /home/alice/café/b of-the-other
	plain "$P" of-this-one
	answering y '--continue -p more'
	screen_has 'has 1 conversation '
	session 'grep -rq of-this-one ~/.claude/projects; ! grep -rq of-the-other ~/.claude/projects'
}
