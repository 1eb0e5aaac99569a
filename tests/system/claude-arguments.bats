#!/usr/bin/env bats
# What the launcher makes of Claude's arguments and MCP servers.
# shellcheck disable=SC2016

load helpers
load daily

setup_file() {
	granted_project
	put lib/a library
}

setup() { start_mock "$(call Bash command 'cat ../lib/a')"; }

teardown() {
	stop_terminal
	stop_mock
	rm -f /home/alice/.claude.json "$P/.mcp.json"
}

@test "an option of ours after Claude's gets a message about the order" {
	run -125 safe --continue --network-allow a.test
	[[ $output == *"--network-allow is an option of claude-safe"*"before --continue"* ]]
	run -125 safe 'fix it' --model opus --allow=../lib
	[[ $output == *"--allow is an option of claude-safe"* ]]
}

@test "a prompt, a value or a subcommand's option that looks like ours is Claude's" {
	safe -p --append-system-prompt --strict 'use --allow here'
	grep -q 'use --allow here' "$MOCK/prompt"
	safe -p -- --dry-run
	grep -q '"--dry-run' "$MOCK/prompt"
	run -0 safe mcp add one --env A=1 -- true
	safe mcp remove one
}

@test "--add-dir is shown after a yes, and not after a no" {
	start_terminal "$P"
	type_line "claude-safe ${CLAUDE_GO[*]} --add-dir ../lib; echo no-\$?"
	wait_for_text 'read and write /home/alice/lib?'
	type_line n
	wait_for_text no-0
	call_failed 0
	type_line "clear; claude-safe ${CLAUDE_GO[*]} --add-dir . ../lib; echo yes-\$?"
	eventually eval 'terminal capture-pane -p | grep -q "lib? \[Y/n\] *$"'
	press Enter
	wait_for_text yes-0
	[[ $(call_result 0) == library ]]
}

@test "with no terminal, --add-dir opens nothing and names --allow" {
	run -0 safe "${CLAUDE_GO[@]}" --add-dir=../lib
	[[ $output == *"--allow /home/alice/lib"* ]]
	call_failed 0
	run -0 safe --ro-allow ../lib "${CLAUDE_GO[@]}" --add-dir ../lib
	[[ $output != *--allow* && $(call_result 0) == library ]]
}

@test "--add-dir offers nothing through a link that leaves the project" {
	link ../lib p/out
	run -0 safe --dry-run --add-dir out
	rm "$P/out"
	[[ $output == *"a session could have made"* && $output != *--allow* ]]
}

# server FILE NAME JSON
server() { put "$1" "{\"mcpServers\": {\"$2\": $3}}"; }

@test "an MCP server that wants a variable: the launch names the option, which works" {
	USER_ENV+=(TOKEN=mine)
	server .claude.json one '{"command": "sh", "args": ["-c", "printenv T >got"], "env": {"T": "${TOKEN}", "H": "${HOME}"}}'
	server p/.mcp.json two '{"type": "http", "url": "http://a.test/${TOKEN:-none}/${UNSET}"}'
	run -0 safe -p go
	[[ $output == *'your MCP server "one" needs --pass-env TOKEN,'* && $(<"$P/got") != mine ]]
	[[ $output == *"project's MCP server \"two\" needs --pass-env TOKEN,"* ]]
	rm "$P/.mcp.json"
	run -0 safe --pass-env TOKEN -p go
	[[ $output != *MCP* && $(<"$P/got") == mine ]]
}

@test "an MCP server of two files: the launch names the option, which works" {
	put tools/mcp/main.py 'import part'
	put tools/mcp/part.py 'open("ran", "w")'
	server .claude.json one '{"command": "python3", "args": ["/home/alice/tools/mcp/main.py"]}'
	run -0 safe -p go
	[[ $output == *'"one" needs --ro-allow /home/alice/tools/mcp,'* && ! -e $P/ran ]]
	run -0 safe --ro-allow /home/alice/tools/mcp -p go
	[[ $output != *MCP* && -e $P/ran ]]
}

@test "a server in a package needs the package, and one of a single file needs nothing" {
	put pkg/package.json '{}'
	put pkg/dist/index.js ''
	put single/main.py 'print(1)'
	put single/other.py ''
	server .claude.json one '{"command": "node", "args": ["${HOME}/pkg/dist/index.js", "/home/alice/single/main.py"]}'
	run -0 safe --dry-run
	[[ $output == *'"one" needs --ro-allow /home/alice/pkg, which'* ]]
}
