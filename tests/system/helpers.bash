# For the system tests: `load helpers`. They run as root on a throwaway host
# (tests/lab), one host for each file.

[[ -z ${BATS_VERSION:-} ]] || bats_require_minimum_version 1.5.0
if [[ $(hostname) != lab ]]; then
	echo "These tests change the host. Run them with tests/run." >&2
	exit 1
fi

# --- People

# What alice and bob have in their environment, beyond that of a bare login.
USER_ENV=()

# as_user NAME FOLDER [VARIABLE=VALUE...] COMMAND...
as_user() {
	local name=$1 folder=$2

	shift 2
	setpriv --reuid "$name" --regid "$(id -g "$name")" --init-groups \
		env -i -C "$folder" HOME="$(getent passwd "$name" | cut -d: -f6)" \
		USER="$name" LOGNAME="$name" SHELL=/bin/bash LANG=C.UTF-8 TERM=xterm \
		PATH=/usr/local/bin:/usr/bin:/bin "${USER_ENV[@]}" "$@" 3>&-
}

# alice [VARIABLE=VALUE...] COMMAND...: in her home, or in a folder.
alice() { as_user alice /home/alice "$@"; }
alice_in() { as_user alice "$@"; }
bob() { as_user bob /home/bob "$@"; }
bob_in() { as_user bob "$@"; }

QUICK_TOOLS=$(realpath "$(dirname "${BASH_SOURCE[0]}")/quick")

# install_runner [NAME]: the real installer, for alice. The key stands for a login.
# Asking the real npm and pip for their registries would take half of its time,
# so those in quick/ answer, unless USER_ENV has a PATH.
install_runner() {
	local USER_ENV=("PATH=$QUICK_TOOLS:/usr/local/bin:/usr/bin:/bin" "${USER_ENV[@]}")

	as_user "${1:-alice}" / ANTHROPIC_API_KEY=dummy claude-safe-install --yes </dev/null
}

# make_project FOLDER [NAME]: a git repository of alice's, with README committed.
make_project() {
	as_user "${2:-alice}" / sh -ec '
		git config --global user.name "$USER"
		git config --global user.email "$USER@example.test"
		git init -q -b main "$1"
		cd "$1"
		echo hello >README
		git add README
		git commit -qm "Add README"' sh "$1"
}

# snapshot PATH...: name, type, mode, owners and ACLs of everything there.
snapshot() {
	find "$@" -xdev -printf '%p %y %m %U:%G\n' | LC_ALL=C sort
	find "$@" -xdev ! -type l -print0 | LC_ALL=C sort -z |
		xargs -0r getfacl --absolute-names --numeric --skip-base --
}

# eventually COMMAND...: tries until it succeeds, for up to PATIENCE seconds.
eventually() {
	local deadline=$((SECONDS + ${PATIENCE:-30}))

	until "$@"; do
		if ((SECONDS > deadline)); then
			echo "gave up waiting for: $*" >&2
			return 1
		fi
		sleep 0.05
	done
}

# none_running PGREP-ARGUMENT...
none_running() { ! pgrep "$@" >/dev/null; }

# --- The project

P=/home/alice/p

granted_project() {
	install_runner alice
	make_project "$P"
	grant .
}

grant() { alice_in "$P" claude-safe-grant-access "$@"; }
safe() { alice_in "$P" claude-safe "$@" </dev/null; }

# you SCRIPT, and session [OPTION...] SCRIPT: as alice, and as a whole session.
# Both stop at the first failure.
you() { alice_in "$P" bash -ec "$1"; }
session() { safe "${@:1:$#-1}" --bash "set -e; ${!#}"; }

# --- The mock API

MOCK=/run/mock
# Arguments with which Claude makes the mock's calls without asking.
# shellcheck disable=SC2034
CLAUDE_GO=(-p go --permission-mode default --allowedTools "Read,Write,Edit,Bash,Grep,Glob")

# call TOOL [KEY VALUE]...: a tool call, for start_mock.
call() {
	jq -cn '$ARGS.positional as $w | {name: $w[0],
		input: ([range(1; $w | length; 2) | {($w[.]): $w[. + 1]}] | add // {})}' \
		--args -- "$@"
}

# start_mock [CALL...]: start_mock "$(call Bash command id)" "$(call Read file_path /x)"
# Sets MOCK_PORT, and points the Claude of alice and bob at it. $MOCK/requests
# gains the headers of each request.
start_mock() {
	stop_mock
	mkdir "$MOCK"
	printf '%s\n' "$@" | jq -s . >"$MOCK/script"
	python3 "$BATS_TEST_DIRNAME/../mock_api.py" 0 "$MOCK"/{script,results,requests} \
		>"$MOCK/port" 2>"$MOCK/errors" 3>&- &
	echo $! >"$MOCK/pid"
	eventually test -s "$MOCK/port"
	MOCK_PORT=$(<"$MOCK/port")
	USER_ENV+=("ANTHROPIC_BASE_URL=http://127.0.0.1:$MOCK_PORT" ANTHROPIC_API_KEY=dummy
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1)
}

stop_mock() {
	[[ ! -f $MOCK/pid ]] || kill "$(<"$MOCK/pid")" || true
	rm -rf "$MOCK"
}

# call_result STEP: what a call returned; the first is 0. Fails if it never ran.
call_result() {
	jq -ers --argjson step "$1" 'map(select(.step == $step))[-1].text' "$MOCK/results"
}

call_worked() { call_ended "$1" false; }
call_failed() { call_ended "$1" true; }
call_ended() {
	jq -es --argjson step "$1" --argjson error "$2" \
		'map(select(.step == $step))[-1] | debug | .is_error == $error' \
		"$MOCK/results" >/dev/null
}

# --- A terminal

terminal() { alice tmux -L test "$@"; }

# start_terminal [FOLDER]: alice's shell under tmux. Its prompt is "ready$".
start_terminal() {
	stop_terminal
	terminal -f /dev/null new-session -d -x 160 -y 50 -c "${1:-/home/alice}" \
		env 'PS1=ready$ ' HISTFILE= bash --norc
	wait_for_text 'ready$'
}

stop_terminal() {
	terminal kill-server 2>/dev/null || true
	eventually terminal_is_gone
}
terminal_is_gone() { ! pgrep -u alice '^tmux' >/dev/null; }

# press KEY...: by tmux's names, such as Enter and C-c.
press() { terminal send-keys "$@"; }
type_line() { press -l -- "$1" && press Enter; }

# The screen, and what has scrolled off it. The env of uutils would take a lone -S.
screen_text() { terminal capture-pane -pJS -; }
screen_has() { [[ $(screen_text) == *"$1"* ]]; }
wait_for_text() { eventually screen_has "$1" || { screen_text >&2 && false; }; }

# --- Held files

review() { alice_in "$P" claude-safe-review "$@" </dev/null; }
# The names of what waits for a review, on one line.
held_names() { review --json | jq -r --arg top "$P/" '.[].path | ltrimstr($top)' | xargs; }

# is_held NAME...: each is listed, and alice can neither read nor run it.
is_held() {
	local name names

	names=" $(held_names) "
	for name; do
		[[ $names == *" $name "* ]] && you "[ ! -r '$name' -a ! -x '$name' ]" || return 1
	done
}
held() { eventually is_held "$@"; }
