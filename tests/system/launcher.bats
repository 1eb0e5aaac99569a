# The launcher's own options, and what it says.
# shellcheck disable=SC2016,SC2034
load helpers

setup_file() {
	granted_project
	alice mkdir fake
	printf '#!/bin/sh\nprintf "[%%s]" "$@"\n' | alice tee fake/claude
	chmod +x /home/alice/fake/claude
}

FAKE=PATH=/home/alice/fake:/usr/local/bin:/usr/bin:/bin

@test "when all is well there is one line, on stderr, and the program's status" {
	run -7 --separate-stderr safe --bash 'echo out; exit 7'
	# shellcheck disable=SC2154
	[[ $output == out && $stderr == "claude-safe: $P as claude-runner, confined"* ]]
	[[ $stderr != *$'\n'* ]]
	run -143 safe --bash 'kill $$'
}

@test "its own failures exit 125, and name the fix" {
	alice mkdir other
	run -125 alice_in /home/alice/other claude-safe --bash true </dev/null
	[[ $output == *'claude-safe-grant-access /home/alice/other'* ]]
	run -125 safe --pass-env
	[[ $output == *--help* ]]
}

@test "the first unknown word, and all after it, go to Claude as they are" {
	USER_ENV=("$FAKE")
	[[ $(safe --skip-checks --verbose -p 'a  $b' '' --strict-mcp-config) == *'[--verbose][-p][a  $b][][--strict-mcp-config]' ]]
	[[ $(safe -- --help) == *'[--help]' ]]
}

@test "--bash takes a command and its arguments, or reads from stdin" {
	[[ $(safe --bash 'echo "$1"' word) == word ]]
	[[ $(echo 'id -un' | alice_in "$P" claude-safe --bash) == claude-runner ]]
}

@test "the environment is an allowlist, to which --pass-env adds" {
	USER_ENV=(GITHUB_TOKEN=a SSH_AUTH_SOCK=b DBUS_SESSION_BUS_ADDRESS=c MINE=$'d\ne' TZ=UTC)
	show='echo "$GITHUB_TOKEN$SSH_AUTH_SOCK$DBUS_SESSION_BUS_ADDRESS$SUDO_USER,$MINE,$TZ"'
	[[ $(safe --bash "$show") == ,,UTC ]]
	[[ $(safe --pass-env MINE --bash "$show") == $',d\ne,UTC' ]]
	run -125 safe --pass-env SSH_AUTH_SOCK --bash true
	[[ $(safe --current-user --bash "id -un; $show") == $'alice\na,d\ne,UTC' ]]
}

@test "prompts and keys are in nobody's arguments but the program's" {
	USER_ENV=(ANTHROPIC_API_KEY=KEYWORD)
	safe --bash 'echo PROMPTWORD $ANTHROPIC_API_KEY >said; sleep 99' 3>&- &
	eventually pgrep -xf 'sleep 99'
	processes=$(ps -eww -o args)
	pkill -xf 'sleep 99'
	wait $! || true
	[[ $(<"$P/said") == 'PROMPTWORD '*placeholder ]]
	grep -E '^(\S*/)?sudo .*claude-runner' <<<"$processes"
	[[ $processes != *KEYWORD* ]]
	run -1 grep -E '^(\S*/)?(sudo|bwrap|session|init) .*PROMPTWORD' <<<"$processes"
}

@test "--no-confine is the account alone" {
	alice sh -c 'echo TOPSECRET >diary'
	run -1 safe --no-confine --bash 'id -un; ls -d /home/bob; cat README /home/alice/diary'
	[[ $output == *'not confined'*claude-runner*/home/bob*hello*'Permission denied'* ]]
}

@test "--dry-run and --print-profile change nothing, and show no value" {
	USER_ENV=(ANTHROPIC_API_KEY=KEYWORD)
	alice mkdir lib
	before=$(snapshot /home/alice ~claude-runner && cat /home/alice/.local/state/claude-safe/*.json)
	run -0 safe --dry-run --allow ../lib --bash 'touch ran'
	[[ $output == *'variable  ANTHROPIC_API_KEY'*'writable  /home/alice/lib'* && $output != *KEYWORD* ]]
	run -0 safe --print-profile --max-open-files 99
	[[ $output == *"--bind $P $P"*seccomp*landlock*'open-files 99'* && $output != *KEYWORD* ]]
	diff <(echo "$before") <(snapshot /home/alice ~claude-runner && cat /home/alice/.local/state/claude-safe/*.json)
}

@test "--check-profile starts the sandbox and runs nothing" {
	USER_ENV=("$FAKE")
	[[ $(safe --check-profile -p hello) == 'the sandbox starts' ]]
	[[ $(safe --no-confine --check-profile) == *'the sandbox starts' ]]
}

@test "--debug-launch tells how the sandbox is started" {
	run -0 safe --debug-launch --bash true
	[[ $output == *'applying the deny list'*'bwrap --unshare-user'* ]]
}

@test "the manual has every option" {
	for option in $(alice claude-safe --help | grep -oP '^  -\K-[a-z-]+'); do
		grep -E "^\.It Fl $option( |$)" "$BATS_TEST_DIRNAME/../../man/claude-safe.1.in"
	done
	[[ $option == -version ]]
}
