#!/usr/bin/env bats
# sync-deny-paths changes what is its own in settings.json, and nothing else.

load helpers
load sync

setup() { fresh_home; }

sandbox_is() { [[ $(jq .sandbox.enabled "$SETTINGS") == "$1" ]]; }

@test "without a list the shipped rules are written, and --remove leaves nothing" {
	alice sync-deny-paths
	has_rule 'Read(**/*.env)'
	jq -e '.sandbox.filesystem.denyRead | index("/home/alice/.ssh")' "$SETTINGS"
	alice sync-deny-paths --remove
	[[ ! -e /home/alice/.claude ]]
}

@test "a sync leaves sandbox.enabled as you have it, and so does --remove" {
	for value in '' '"enabled": false' '"enabled": true'; do
		settings "{\"sandbox\": {$value}}"
		yours=$(jq .sandbox.enabled "$SETTINGS")
		for option in '' '' --remove; do
			alice sync-deny-paths ${option:+"$option"}
			sandbox_is "$yours"
		done
	done
}

@test "--sandbox lasts through later syncs, until --remove" {
	alice sync-deny-paths
	run -1 alice sync-deny-paths --sandbox --check
	alice sync-deny-paths --sandbox
	alice sync-deny-paths --check
	list new
	alice sync-deny-paths
	sandbox_is true
	alice sync-deny-paths --remove
	alice sync-deny-paths
	sandbox_is null
}

@test "--remove after --sandbox leaves a sandbox that you had turned on yourself" {
	settings '{"sandbox": {"enabled": true}}'
	alice sync-deny-paths --sandbox
	run -2 alice sync-deny-paths --remove --sandbox
	alice sync-deny-paths --remove
	sandbox_is true
}

@test "a sync takes back the sandbox that 0.2.0 turned on" {
	for before in null false; do
		fresh_home
		sync_as_0_2_0 "$before"
		run -1 alice sync-deny-paths --check
		run -0 alice sync-deny-paths
		[[ $output == *"Bash sandbox"* ]]
		sandbox_is "$before"
		alice sync-deny-paths --check
	done
}

@test "a sandbox that you turn on after that is yours" {
	sync_as_0_2_0 null
	alice sync-deny-paths
	settings "$(jq '.sandbox.enabled = true' "$SETTINGS")"
	alice sync-deny-paths
	sandbox_is true
}

@test "--sandbox keeps the one that 0.2.0 turned on" {
	sync_as_0_2_0 false
	alice sync-deny-paths --sandbox
	alice sync-deny-paths
	sandbox_is true
	alice sync-deny-paths --remove
	sandbox_is false
}

@test "a sync that cannot write leaves 0.2.0's sandbox for the next one to take back" {
	sync_as_0_2_0 null
	mount --bind "$SETTINGS" "$SETTINGS"
	run alice sync-deny-paths
	umount "$SETTINGS"
	[[ $status == 1 && $output == *"cannot write"* ]]
	alice sync-deny-paths
	sandbox_is null
}

@test "a rule that leaves the list leaves the settings, unless you wrote it too" {
	settings '{"permissions": {"deny": ["Read(mine)", "Read(**/both)"]}}'
	list gone both 'bash: npm *'
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/gone) Bash(npm *) Read(mine) Read(**/both)' ]]
	list new
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/new) Read(mine) Read(**/both)' ]]
}

@test "the link, the mode, the order of keys and the numbers are kept" {
	put_lines /home/alice/dotfiles/s.json '{"z": 1.10, "a": 9007199254740993}'
	alice chmod 640 dotfiles/s.json
	alice mkdir .claude
	alice ln -s ../dotfiles/s.json "$SETTINGS"
	alice sync-deny-paths
	[[ -L $SETTINGS && $(stat -Lc %a "$SETTINGS") == 640 ]]
	[[ $(tr -d ' \n' <"$SETTINGS") == '{"z":1.10,"a":9007199254740993,"permissions"'* ]]
}

@test "--remove restores the bytes of a file that you have not changed" {
	for text in ' ' $'\xef\xbb\xbf{\t"sandbox":{"enabled":false},"permissions":{}}\r'; do
		settings "$text"
		for rule in a b; do
			list "$rule"
			alice sync-deny-paths --sandbox
		done
		jq -e .sandbox.enabled "$SETTINGS"
		alice sync-deny-paths --remove
		cmp "$SETTINGS" <(echo "$text")
	done
}

@test "--remove keeps what you changed since, also after a move into dotfiles" {
	alice sync-deny-paths
	put_lines /home/alice/dotfiles/s.json "$(jq '.model = "x" | .permissions.deny += ["Read(y)"]' "$SETTINGS")"
	alice ln -sf ../dotfiles/s.json "$SETTINGS"
	alice sync-deny-paths --remove --settings dotfiles/s.json
	[[ $(jq -c . "$SETTINGS") == '{"permissions":{"deny":["Read(y)"]},"model":"x"}' ]]
}

@test "--dry-run prints a diff and --check finds drift; neither writes" {
	settings '{' '  "env": {' '    "KEY": "dummy-key"' '  },' '  "a": 1' '}'
	before=$(snapshot /home/alice)
	run -1 alice sync-deny-paths --check
	run -0 alice sync-deny-paths --dry-run
	[[ $output != *dummy-key* && $(snapshot /home/alice) == "$before" ]]
	patch -o "$BATS_TEST_TMPDIR/patched" "$SETTINGS" <<<"$output"
	alice sync-deny-paths
	cmp "$SETTINGS" "$BATS_TEST_TMPDIR/patched"
	alice sync-deny-paths --check
	settings "$(jq 'del(.permissions.deny[0])' "$SETTINGS")"
	run -1 alice sync-deny-paths --check
}

@test "only a change writes the file and makes a backup" {
	settings '{}'
	alice sync-deny-paths
	inode=$(stat -c %i "$SETTINGS")
	alice sync-deny-paths
	[[ $(stat -c %i "$SETTINGS") == "$inode" ]]
	[[ $(cat /home/alice/.local/state/claude-safe/*.backup) == '{}' ]]
}

@test "settings that Claude would not use, or that are read-only, are refused untouched" {
	while IFS='|' read -r text message; do
		settings '{' "$text" '}'
		fails_saying "$message" sync-deny-paths
		cmp "$SETTINGS" <(printf '{\n%s\n}\n' "$text")
	done <<-'EOF'
		// note|settings.json:2:
		"a": 1, "a": 2|settings.json:2: duplicate
		"permissions": {"deny": "x"}|permissions.deny must be a list
		"sandbox": {"enabled": "true"}|sandbox.enabled must be true or false
	EOF
	settings '{}'
	alice chmod 444 "$SETTINGS"
	fails_saying read-only sync-deny-paths
	[[ $(<"$SETTINGS") == '{}' ]]
}

@test "a full disk leaves the old file, and the next sync knows its rules" {
	alice mkdir .claude
	mount -t tmpfs -o size=32k,uid="$(id -u alice)" none /home/alice/.claude
	list old
	alice sync-deny-paths
	run ! alice dd if=/dev/zero of=.claude/fill
	list new
	fails_saying 'No space left' sync-deny-paths
	[[ $(deny_rules) == 'Read(**/old)' && $(find /home/alice/.claude -type f | wc -l) == 2 ]]
	rm /home/alice/.claude/fill
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/new)' ]]
	umount /home/alice/.claude
}

@test "20 syncs at once leave the rules of one" {
	for n in {1..20}; do put_lines "$P/$n" "rule$n"; done
	seq 20 | alice_in "$P" xargs -P 20 -n 1 sync-deny-paths --conf
	[[ $(deny_rules) =~ ^Read\(\*\*/rule[0-9]+\)$ ]]
	alice sync-deny-paths --remove
	[[ ! -e $SETTINGS ]]
}
