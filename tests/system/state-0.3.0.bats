#!/usr/bin/env bats
# What release 0.3.0 stored still opens. Each test goes on from the one before.

load helpers
load access
load setup
load samples

setup_file() { open_sample 0.3.0/used; }

@test "grants and denials are listed" { shows_grants; }
@test "a running session stops a revoke" { knows_running_session; }
@test "the log is read" { shows_log; }

@test "what a crash left is tidied up, and its answers are kept" {
	tidies_after_crash
	[[ ! -e $P/.claude/settings.local.json ]]
	session 'grep chosen ~/.claude/settings.json'
	alice_in "$P" claude-safe-undo --yes left
	[[ ! -e $P/left ]]
}

@test "homes, the login, a restriction and a team list are kept" { keeps_homes_and_denials; }
@test "an environment runs" { runs_environment; }

@test "an edited stand-in, an answer and a removed deny list still bind a session" {
	P=/home/alice/guarded
	you 'echo secret >hidden'
	session 'grep KEY=dev dev.env; grep -F "Bash(make)" ~/.claude/settings.json'
	covered session hidden
}

@test "a held file, link, removal and git setting are reviewed" {
	P=/home/alice/guarded
	[[ $(held_names) == '.exrc .git/config .mcp.json deny-paths.conf' ]]
	is_held .mcp.json
	review --reject .mcp.json deny-paths.conf
	review --accept
	[[ $(you 'cat .mcp.json deny-paths.conf; readlink .exrc; git config alias.st' | xargs) == 'mine hidden README status' ]]
}

@test "a session is undone, and so is an undo" {
	P=/home/alice/saved
	you 'claude-safe-undo --yes; claude-safe-undo --yes --session 2'
	[[ $(you 'cat my* link first; git log --format=%s' | xargs) == 'kept hello first Add README' && ! -e $P/new ]]
}

@test "what was asked or said once is not repeated" {
	P=/home/alice/asked
	rm -r /var/lib/claude-runner/projects/60a097cfd4b62d91
	run -0 safe --continue
	[[ $output != *conversation* && $output != *stranded* ]]
	session 'grep hasTrustDialogAccepted ~/.claude.json; grep asked ~/.claude/projects/*/928ab726-*'
}

@test "the options kept for a project apply" {
	P=/home/alice/asked
	[[ $(session 'ulimit -n; cat ../library/book' | xargs) == '99 read' ]]
	[[ $(safe --dry-run) == *kept.example.test* ]]
}

@test "the Bash sandbox that was asked for stays on" {
	alice sync-deny-paths
	jq -e .sandbox.enabled /home/alice/.claude/settings.json
}

@test "grants are revoked, and an ACL is as it was" { revokes_grants; }

@test "uninstall finishes, and Claude's settings are as they were" {
	uninstalls
	[[ $(</home/alice/.claude/settings.json) == '{"model":"mine"}' ]]
}

@test "a set-up that was upgraded from 0.2.0 knows the former ids, and is uninstalled" {
	rm -r /home/alice/.[!.]* /home/alice/*
	open_sample 0.3.0/upgraded
	make_project "$P"
	you 'setfacl -m u:450:rw README'
	grant .
	[[ $(session true 2>&1) != *upgrade* && $(getfacl -n "$P/README") != *:450:* ]]
	uninstalls
}
