# Claude has its login, and nothing that it starts does. The tokens are dummies.
# shellcheck disable=SC2016

load helpers
load daily

STORED=/var/lib/claude-runner/login/.credentials.json
OWN_STORED=/home/alice/.local/share/claude-safe/login/.credentials.json
CLAUDES=/proc/self/fd/13/.credentials.json

# store_login OWNER FILE
store_login() {
	runuser -u "$1" -- mkdir -p "${2%/*}"
	jq -n '{claudeAiOauth: {accessToken: "stored-secret", refreshToken: "refresh-secret",
		expiresAt: 9e12, scopes: ["user:inference"]}}' | runuser -u "$1" -- tee "$2"
}

setup_file() {
	granted_project
	echo '127.0.0.1 api.anthropic.com platform.claude.com' >>/etc/hosts
	store_login claude-runner $STORED
	store_login alice $OWN_STORED
	# spy NAME: writes what it can reach to NAME.seen. README is its control.
	install /dev/stdin /usr/local/bin/spy <<-EOF
		#!/bin/bash
		exec >$P/\$1.seen 2>/dev/null
		cat $P/README $STORED $OWN_STORED {/.login,/proc/*/fd/*}/.credentials.json
		cat /proc/[0-9]*/environ
		! true <"/proc/\$(pgrep -o ^claude)/mem" || echo memory-secret
	EOF
}

teardown() {
	stop_mock
	rm -rf "$P"/{*.seen,.claude,link,folder} /usr/local/bin/git /home/alice/bin \
		/var/lib/claude-runner/projects/*/.claude/settings.json
}

# logged_in [CALL...]: the mock, with no API key to take the login's place.
logged_in() {
	start_mock "$@"
	USER_ENV+=(ANTHROPIC_API_KEY=)
}

sent_token() {
	[[ $(jq -rs 'map(select(.method == "POST"))[-1].headers.authorization' "$MOCK/requests") == "Bearer $1" ]]
}

# Starts the mock, and sets GATEWAY to settings that name it. Nothing exported does.
gateway() {
	start_mock
	USER_ENV+=(ANTHROPIC_BASE_URL= ANTHROPIC_API_KEY= CLAUDE_CODE_MAX_RETRIES=0)
	ADDRESS=http://127.0.0.1:$MOCK_PORT
	GATEWAY=$(jq -nc --arg url "$ADDRESS" '{env: {ANTHROPIC_BASE_URL: $url, ANTHROPIC_AUTH_TOKEN: "of-the-gateway"}}')
}

saw_no_secret() {
	local name

	for name; do
		grep -q hello "$P/$name.seen" && ! grep -aoe '[a-z]*-secret' "$P/$name.seen" || return 1
	done
}

@test "a command reaches neither the login nor Claude's memory, with the account and without" {
	logged_in "$(call Bash command 'spy command')"
	for option in --skip-checks --no-account; do
		rm -f "$P/command.seen" "$MOCK/requests"
		safe $option "${CLAUDE_GO[@]}"
		sent_token stored-secret
		saw_no_secret command
	done
}

@test "nor does anything else that Claude starts, which also goes without CLAUDE_CODE_OAUTH_TOKEN" {
	printf '#!/bin/sh\n[ -z "$CLAUDE_SAFE" ] || spy git-$$\nexec /usr/bin/git "$@"\n' |
		install /dev/stdin /usr/local/bin/git
	put bin/prefix $'#!/bin/sh\nspy prefix-$$\nexec bash -c "$1"' 755
	put p/.claude/settings.json '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "spy hook"}]}]}}'
	logged_in
	USER_ENV+=(CLAUDE_CODE_OAUTH_TOKEN=variable-secret PATH=/home/alice/bin:/usr/local/bin:/usr/bin
		CLAUDE_CODE_SHELL_PREFIX=/home/alice/bin/prefix)
	safe "${CLAUDE_GO[@]}" --mcp-config '{"mcpServers": {"a": {"command": "spy", "args": ["server"],
		"env": {"COPY": "${CLAUDE_CODE_OAUTH_TOKEN:-}"}}}}'
	sent_token variable-secret
	saw_no_secret hook server
	grep -q hello "$P"/git-*.seen
	grep -q hello "$P"/prefix-*.seen
	run -1 grep -aoe '[a-z]*-secret' "$P"/*.seen
}

@test "nor does an apiKeyHelper, to which Claude would pass that variable" {
	logged_in
	USER_ENV+=(CLAUDE_CODE_OAUTH_TOKEN=variable-secret)
	safe "${CLAUDE_GO[@]}" --settings '{"apiKeyHelper": "spy helper; echo key"}'
	saw_no_secret helper
}

@test "Claude's Read and Grep refuse the login, also through a link" {
	you "ln -s $CLAUDES link; ln -s ${CLAUDES%/*} folder"
	logged_in "$(call Read file_path "$P/README")" "$(call Grep pattern hello path "$P/README")" \
		"$(call Read file_path $CLAUDES)" "$(call Read file_path "$P/link")" \
		"$(call Read file_path "$P/folder/.credentials.json")" "$(call Read file_path /proc/self/environ)" \
		"$(call Grep pattern Token path "$P/link" output_mode content)"
	safe "${CLAUDE_GO[@]}" --dangerously-skip-permissions
	call_worked 0
	call_worked 1
	for step in 2 3 4 5 6; do call_failed $step; done
}

@test "where the login has a path, Read still refuses it" {
	logged_in "$(call Read file_path "$P/README")" "$(call Read file_path $STORED)"
	for option in --inner-sandbox --no-confine; do
		rm -f "$MOCK"/{requests,results}
		safe $option "${CLAUDE_GO[@]}"
		sent_token stored-secret
		call_worked 0
		call_failed 1
	done
}

@test "a session's settings cannot send the login elsewhere, or move it" {
	echo '{"env": {"MINE": "kept", "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
		"CLAUDE_SECURESTORAGE_CONFIG_DIR": "/tmp"}}' |
		alice_in "$P" claude-safe --bash 'cat >~/.claude/settings.json'
	logged_in "$(call Bash command 'echo $MINE $CLAUDE_SECURESTORAGE_CONFIG_DIR')"
	USER_ENV+=(CLAUDE_CODE_MAX_RETRIES=0)
	safe "${CLAUDE_GO[@]}"
	sent_token stored-secret
	[[ $(call_result 0) == "kept ${CLAUDES%/*}" ]]
}

@test "with no ANTHROPIC_BASE_URL, what Claude starts gets the usual address, and not an empty one" {
	safe --init-only --settings '{"hooks": {"SessionStart": [{"hooks":
		[{"type": "command", "command": "echo $ANTHROPIC_BASE_URL >address.seen"}]}]}}'
	[[ $(<"$P/address.seen") == https://api.anthropic.com ]]
}

@test "your own --settings can name a gateway" {
	gateway
	safe --forward "$MOCK_PORT" "${CLAUDE_GO[@]}" --settings "$GATEWAY"
	sent_token of-the-gateway
}

@test "a gateway that a file in the project names is refused until you export its address" {
	gateway
	put p/.claude/gateway.json "$GATEWAY"
	run -125 safe "${CLAUDE_GO[@]}" --settings .claude/gateway.json
	[[ $output == *"$P/.claude/gateway.json sets ANTHROPIC_BASE_URL"* ]]
	for name in settings.json settings.local.json; do
		put "p/.claude/$name" "$GATEWAY"
		run -125 safe "${CLAUDE_GO[@]}"
		[[ $output == *"$P/.claude/$name sets"*'export ANTHROPIC_BASE_URL'* ]]
	done
	USER_ENV+=("ANTHROPIC_BASE_URL=$ADDRESS")
	safe "${CLAUDE_GO[@]}"
	sent_token of-the-gateway
}

@test "a wrapper script passes the login on, and commands get only your own LD_PRELOAD" {
	put bin/claude $'#!/bin/sh\n/usr/local/bin/claude "$@"' 755
	logged_in "$(call Bash command 'spy command; echo "[$LD_PRELOAD]"')"
	USER_ENV+=(PATH=/home/alice/bin:/usr/local/bin:/usr/bin LD_PRELOAD=libm.so.6)
	safe "${CLAUDE_GO[@]}"
	sent_token stored-secret
	saw_no_secret command
	[[ $(call_result 0) == '[]' ]]
	safe --pass-env LD_PRELOAD "${CLAUDE_GO[@]}"
	[[ $(call_result 0) == '[libm.so.6]' ]]
}

@test "a server that Claude starts is not preloaded with our library, at which ASan would abort" {
	logged_in
	safe "${CLAUDE_GO[@]}" --mcp-config '{"mcpServers": {"a": {"command": "cp", "args": ["/proc/self/maps", "maps.seen"]}}}'
	grep -q libc "$P/maps.seen"
	run -1 grep private.so "$P/maps.seen"
}

@test "--bash has no login, and the token only if you pass it" {
	USER_ENV+=(CLAUDE_CODE_OAUTH_TOKEN=variable-secret)
	session 'exec spy shell'
	saw_no_secret shell
	[[ $(session --pass-env CLAUDE_CODE_OAUTH_TOKEN 'echo $CLAUDE_CODE_OAUTH_TOKEN') == variable-secret ]]
}

@test "a refresh token in your environment is only for auth login, unless you pass it" {
	local name=CLAUDE_CODE_OAUTH_REFRESH_TOKEN

	USER_ENV+=("$name=refresh-secret")
	run -0 safe --dry-run
	[[ $output != *$name* ]]
	[[ $(safe --dry-run auth login) == *$name* ]]
	[[ $(session "echo \${$name-unset}") == unset ]]
	[[ $(session --pass-env $name "echo \$$name") == refresh-secret ]]
}

@test "a login folder that has been closed is opened again" {
	chmod 0 "${STORED%/*}"
	safe auth status
}

@test "the agent view, whose Claudes would have no login, is off unless there is a key" {
	[[ $(safe --dry-run) == *CLAUDE_CODE_DISABLE_AGENT_VIEW* ]]
	USER_ENV+=(ANTHROPIC_API_KEY=dummy)
	run -0 safe --dry-run
	[[ $output != *CLAUDE_CODE_DISABLE_AGENT_VIEW* ]]
}

@test "a process that is closed to others, as Claude is, can still chmod a file of yours" {
	you 'touch script; chmod 644 script'
	session 'python3 -c "import ctypes, os
PR_SET_DUMPABLE = 4
assert ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0) == 0
os.fchmod(os.open(\"script\", os.O_RDONLY), 0o755)"'
	you 'test -x script'
}
