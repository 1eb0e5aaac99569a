# For the tests of the deny list and what is synced from it: `load sync`.

LIST=/home/alice/.config/claude-safe/deny-paths.conf
SETTINGS=/home/alice/.claude/settings.json

SHIPPED=$BATS_FILE_TMPDIR/shipped

# What is written where no list adds to the shipped rules.
note_shipped() {
	alice mkdir plain
	alice sync-deny-paths --settings plain/settings.json
	alice sync-aiignore --dir plain
	jq -r '.permissions.deny[]' /home/alice/plain/settings.json | cat - /home/alice/plain/.aiignore >"$SHIPPED"
	rm -r /home/alice/plain
}

without_shipped() { awk 'NR == FNR { shipped[$0]; next } { line = $0; sub(/\r$/, "", line) } !(line in shipped)' "$SHIPPED" -; }

fresh_home() {
	[[ -e $SHIPPED ]] || note_shipped
	rm -rf /home/alice/{.claude,.config,.local,dotfiles,p} /etc/claude-safe
	alice mkdir "$P"
}

# put_lines FILE [LINE...]: a file of alice's.
put_lines() {
	alice mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" | alice tee "$1" >/dev/null
}

list() { put_lines "$LIST" "$@"; }
settings() { put_lines "$SETTINGS" "$@"; }
deny_rules() { jq -r '.permissions.deny[]' "$SETTINGS" | without_shipped | paste -sd ' '; }
has_rule() { jq -e --arg rule "$1" '.permissions.deny | index($rule)' "$SETTINGS"; }

# sync_as_0_2_0 BEFORE: it turned the sandbox on, and recorded what had been there.
sync_as_0_2_0() {
	local record=/home/alice/.local/state/claude-safe/sync.json

	alice sync-deny-paths
	settings "$(jq '.sandbox.enabled = true' "$SETTINGS")"
	put_lines "$record" "$(jq ".files[].enabled = $1" "$record")"
}

# fails_saying TEXT COMMAND...: run in the project, it fails and says TEXT.
fails_saying() {
	local said

	if said=$(alice_in "$P" "${@:2}" 2>&1); then return 1; fi
	echo "$said"
	[[ $said == *"$1"* ]]
}
