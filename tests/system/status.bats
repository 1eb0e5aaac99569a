#!/usr/bin/env bats
# claude-safe-access-status tells what is on disk, and why.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'echo s >.env; mkdir docs; touch docs/a; printf "# ours\n./docs\n" >deny-paths.conf'
	grant .
}

why() { alice_in "$P" claude-safe-access-status --why "$@"; }

@test "one line for each grant, deny and traverse-only folder" {
	run -0 alice claude-safe-access-status
	[[ $output == *"traverse   /home/alice  "* && $output == *"read-write $P  (grant)"* ]]
	[[ $output == *"deny       $P/.env  (rule: "* && $output == *"deny       /home/alice/.bashrc  "* ]]
	[[ $output == *"deny       $P/docs  "* && $output != *docs/a* ]]
}

@test "an ACL changed behind our back shows" {
	you 'setfacl -m u:claude-runner:r .env'
	alice claude-safe-access-status --json "$P" | jq -e --arg p "$P" '
		(.[] | select(.path == $p + "/.env") | .access == "read-only" and .state == "drifted")
		and (.[] | select(.path == $p) | .differing == 1)'
}

@test "--why names the rule, its file and its line" {
	run -0 why docs/a
	[[ $output == "deny "*"./docs, $P/deny-paths.conf:2)" ]]
	run -0 why README
	[[ $output == "read-write "*"in the grant $P)" ]]
	why .git/config --json | jq -e '.access == "read-only" and .reason == "guarded"'
	why /home/alice/.config/claude-safe --json | jq -e '.access == "deny" and .reason == "shield"'
}
