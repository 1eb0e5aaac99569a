# For the tests of git in a session: `load git`.

load helpers

setup_file() {
	install_runner
}

# Each test has a repository of its own, $P, which is not yet granted.
setup() {
	P=/home/alice/t$BATS_TEST_NUMBER/project
	make_project "$P"
}

grant() { alice claude-safe-grant-access "${1:-$P}"; }

# outside SCRIPT and inside [OPTION...] SCRIPT: as alice, and in a session.
outside() { alice_in "$P" bash -ec "$1"; }
inside() { alice_in "$P" claude-safe "${@:1:$#-1}" --bash -- -ec "${*: -1}" </dev/null; }

# hold NAME [OPTION...] SCRIPT: a session that runs the script on `release NAME`.
hold() {
	local name=$1

	shift
	outside "mkdir -p .held && echo '*' >.held/.gitignore"
	inside "${@:1:$#-1}" "touch .held/$name
		until [ -e .held/$name.go ]; do sleep 0.05; ((SECONDS < 40)); done
		${*: -1}" \
		>"$BATS_TEST_TMPDIR/$name" 2>&1 3>&- &
	echo $! >"$BATS_TEST_TMPDIR/$name.pid"
	eventually test -e "$P/.held/$name"
}

# Sets $output.
release() {
	local status=0

	outside "touch .held/$1.go"
	wait "$(<"$BATS_TEST_TMPDIR/$1.pid")" || status=$?
	output=$(<"$BATS_TEST_TMPDIR/$1")
	echo "$output"
	return "$status"
}
