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

# hold NAME [OPTION...] SCRIPT: a session that runs the script on `release NAME`.
hold() {
	local name=$1

	shift
	you "mkdir -p .held && echo '*' >.held/.gitignore"
	session "${@:1:$#-1}" "touch .held/$name
		until [ -e .held/$name.go ]; do sleep 0.05; ((SECONDS < 40)); done
		${*: -1}" \
		>"$BATS_TEST_TMPDIR/$name" 2>&1 3>&- &
	echo $! >"$BATS_TEST_TMPDIR/$name.pid"
	eventually test -e "$P/.held/$name"
}

# Sets $output.
release() {
	local status=0

	you "touch .held/$1.go"
	wait "$(<"$BATS_TEST_TMPDIR/$1.pid")" || status=$?
	output=$(<"$BATS_TEST_TMPDIR/$1")
	echo "$output"
	return "$status"
}
