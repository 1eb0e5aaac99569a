# For tests of grants and of what a session can do with them: `load access`.

# A project of its own for each test, in $P.
new_project() {
	P=/home/alice/p$BATS_TEST_NUMBER
	make_project "$P"
}

as_runner() { alice sudo -n -u claude-runner "$@"; }

# For a script in a session: waits until the monitor has dealt with all that
# came before. It leaves a denied file in the current folder.
monitor_has_looked() {
	local deadline=$((SECONDS + 30))

	touch "seen$$.env"
	until grep -q "seen$$" ~/.config/git/ignore; do
		((SECONDS < deadline)) || return
		sleep 0.05
	done
}

# open_session [OPTION...]: a session that stays, for `inside`, whose scripts
# may call `monitor_has_looked`. What the launcher says goes to $SAID.
open_session() {
	local pipes=$BATS_TEST_TMPDIR/pipes

	SAID=$BATS_TEST_TMPDIR/said
	rm -f "$pipes".*
	mkfifo "$pipes".{in,out}
	# shellcheck disable=SC2016
	alice_in "$P" claude-safe "$@" --bash "$(declare -f monitor_has_looked)"'
		export -f monitor_has_looked
		while IFS= read -rd "" script; do
		bash -ec "$script" </dev/null 2>&1; printf "\0%s\0" $?; done' \
		<"$pipes.in" >"$pipes.out" 2>"$SAID" &
	SESSION=$!
	exec 7>"$pipes.in" 8<"$pipes.out"
	inside true
}

# inside SCRIPT: its output and its status.
inside() {
	local text code

	printf '%s\0' "$1" >&7
	if ! IFS= read -rd '' -t 60 text <&8 || ! IFS= read -rd '' code <&8; then
		cat "$SAID" >&2
		return 99
	fi
	printf %s "$text"
	return "$code"
}

close_session() {
	[[ -n ${SESSION:-} ]] || return 0
	# Its input may also be open in what a test left running.
	# shellcheck disable=SC2016
	(printf 'kill -HUP $PPID\0' >&7) || true
	exec 7>&- 8<&-
	wait "$SESSION" || true
	SESSION=
}

# refused COMMAND...: it fails for want of access, and for no other reason.
refused() {
	local text

	if text=$("$@" 2>&1); then
		echo "not refused: $*" >&2
		return 1
	fi
	[[ $text =~ (Permission denied|not permitted|Read-only file|resource busy) ]] ||
		{ echo "$text" >&2 && false; }
}

# covered inside PATH, or covered session [OPTION...] PATH: the session reads
# another file there. The ACL of one of alice's must keep the runner out as well.
covered() {
	local path=${!#} seen

	seen=$("${@:1:$#-1}" "cat $path >/dev/null; stat -Lc %d:%i $path") || return
	[[ $path == /* ]] || path=$P/$path
	[[ $seen == *:* && $seen != "$(stat -Lc %d:%i "$path")" ]] || return
	[[ $* == *--no-account* || $(stat -Lc %U "$path") != alice ]] ||
		refused as_runner cat "$path"
}

# Whether anything there is the runner's, or names it.
names_runner() {
	[[ -n $(find "$@" -user claude-runner -print -quit) ]] ||
		getfacl -Rsp "$@" 2>/dev/null | grep claude-runner >/dev/null
}
