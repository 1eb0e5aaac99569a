#!/usr/bin/env bats
# What release 0.2.0 stored still opens. Each test goes on from the one before.

load helpers
load access
load setup
load samples

setup_file() { open_sample 0.2.0/used; }

@test "grants and denials are listed" { shows_grants; }
@test "a running session stops a revoke" { knows_running_session; }

@test "the log is read, with a file that was set aside" {
	shows_log
	alice claude-safe-log | grep 'set-aside .*\.mcp\.json'
}

@test "the set-up is upgraded, and the Bash sandbox that it turned on is taken back" {
	[[ $(session true 2>&1) == *'needs an upgrade'* ]]
	jq -e .sandbox.enabled /home/alice/.claude/settings.json
	install_runner
	[[ $(session true 2>&1) != *upgrade* ]]
	jq -e '.sandbox.enabled == null' /home/alice/.claude/settings.json
}

@test "what a crash left is tidied up" { tidies_after_crash; }
@test "homes, the login, a restriction and a team list are kept" { keeps_homes_and_denials; }
@test "an environment runs" { runs_environment; }
@test "grants are revoked, and an ACL is as it was" { revokes_grants; }

@test "uninstall finishes, and Claude's settings are as they were" {
	uninstalls
	[[ $(</home/alice/.claude/settings.json) == '{"model":"mine"}' ]]
}
