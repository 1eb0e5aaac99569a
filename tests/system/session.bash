# For tests that run a command in alice's project: `load session`, after helpers.

P=/home/alice/p

granted_project() {
	install_runner
	make_project "$P"
	alice claude-safe-grant-access "$P"
}

# session [OPTION...] --bash COMMAND
session() { alice_in "$P" claude-safe "$@" </dev/null; }
