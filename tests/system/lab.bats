#!/usr/bin/env bats
# What the other tests take for granted.

load helpers

@test "alice may sudo, and bob may not" {
	alice sudo -n true
	run ! bob sudo -n true
}

@test "the host has loopback only, and cannot change the checkout" {
	[[ $(ip -o link show up | cut -d' ' -f2) == lo: ]]
	run ! touch "$BATS_TEST_DIRNAME/new"
}

@test "the real Claude Code makes the mock's calls" {
	make_project /home/alice/p
	start_mock "$(call Bash command 'id -un')" "$(call Read file_path /home/alice/p/none)"
	alice_in /home/alice/p claude "${CLAUDE_GO[@]}"
	call_worked 0
	[[ $(call_result 0) == alice ]]
	call_failed 1
	run ! call_result 2
	jq -es 'any(.headers["x-api-key"] == "dummy")' "$MOCK/requests"
}

@test "a snapshot shows a new ACL entry" {
	alice touch file
	before=$(snapshot /home/alice)
	alice setfacl -m u:bob:r file
	[[ $(snapshot /home/alice) != "$before" ]]
	alice setfacl -b file
	[[ $(snapshot /home/alice) == "$before" ]]
}

@test "a terminal takes keys and shows text" {
	start_terminal
	type_line 'echo $((6 * 7))-$USER'
	wait_for_text 42-alice
	stop_terminal
}
