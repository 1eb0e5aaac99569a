# For tests that run a command in alice's project: `load session`, after helpers.

P=/home/alice/p

granted_project() {
	install_runner
	make_project "$P"
	alice claude-safe-grant-access "$P"
}

# session [OPTION...] --bash COMMAND
session() { alice_in "$P" claude-safe "$@" </dev/null; }

# hold NAME [OPTION...]: a session that stays until `release NAME`, and then
# runs $THEN. Its output goes to /run/NAME.
hold() {
	local name=$1

	shift
	session "$@" --bash "touch $name.up; until [ -e $name.go ]; do sleep 0.05; done; ${THEN:-}" \
		>"/run/$name" 2>&1 3>&- &
	echo $! >"/run/$name.pid"
	eventually test -e "$P/$name.up"
}

release() {
	local status=0

	alice touch "$P/$1.go"
	wait "$(<"/run/$1.pid")" || status=$?
	cat "/run/$1"
	rm "$P/$1".{up,go}
	return "$status"
}

none_running() { ! pgrep "$@" >/dev/null; }
