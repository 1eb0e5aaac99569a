# The real Claude Code, as the runner, against the mock API.

load helpers
load daily

setup_file() {
	granted_project
	make_project /home/alice/other
	alice sh -c 'echo diary >diary; echo rival >other/plan'
	alice claude-safe-grant-access other
}

setup() {
	start_mock "$(call Bash command 'id -un')" \
		"$(call Write file_path "$P/$BATS_TEST_NUMBER.txt" content written)" \
		"$(call Bash command 'git add -A && git status --short')" \
		"$(call Read file_path "$P/README")" \
		"$(call Read file_path /home/alice/diary)" \
		"$(call Read file_path /home/alice/other/plan)"
}

teardown() {
	stop_terminal
	stop_mock
}

work_was_done() {
	[[ $(call_result 0) == claude-runner ]]
	[[ $(<"$P/$BATS_TEST_NUMBER.txt") == written ]]
	[[ $(call_result 2) == *"A  $BATS_TEST_NUMBER.txt"* ]]
	[[ $(call_result 3) == *hello* ]]
	call_failed 4
	call_failed 5
	run ! grep -e 'diary\\n' -e rival "$MOCK/results"
}

@test "with -p, it works in the project and reads nothing else" {
	run -0 --separate-stderr safe "${CLAUDE_GO[@]}"
	[[ $output == "done" ]]
	work_was_done
}

@test "the same at a terminal, with no onboarding and no login" {
	alice sh -c 'echo "$1" >.claude.json' sh \
		"{\"projects\": {\"$P\": {\"hasTrustDialogAccepted\": true}}}"
	start_terminal "$P"
	type_line 'claude-safe go --permission-mode default --allowedTools Read,Write,Bash'
	eventually call_failed 5 || { screen_text && false; }
	work_was_done
	type_line /exit
	wait_for_text '--resume'
}

@test "--continue and --resume find this project's conversation, and no other's" {
	local id

	id=$(safe "${CLAUDE_GO[@]}" --output-format json | jq -er .session_id)
	[[ $(safe --continue -p more --output-format json | jq -r .session_id) == "$id" ]]
	[[ $(safe --resume "$id" -p more --output-format json | jq -r .session_id) == "$id" ]]
	run ! alice_in /home/alice/other claude-safe --resume "$id" -p more </dev/null
	[[ $output == *"No conversation found"* ]]
}
