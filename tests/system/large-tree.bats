#!/usr/bin/env bats
# shellcheck disable=SC2016
# In a large tree a launch skips what has not changed, and only that.

load helpers
load access
load faults

setup_file() { install_runner; }

# Sets READS: how many ACLs a whole launch reads.
count_reads() {
	traced -e trace=getxattr claude-safe --bash true
	READS=$(grep -c getxattr "$TRACE")
}

clock_has_reached() { ((EPOCHSECONDS >= $1)); }

@test "changes since the last launch are found among unchanged files" {
	new_project
	you 'umask 002; mkdir -p many a/b ~/outside/deep; (cd many; seq 2000 | xargs touch)
		touch a/b/{chmodded,later.txt,was.txt} ~/outside/deep/old ~/outside/one
		install -m 600 README a/b/private; echo was.txt >deny-paths.conf'
	grant .
	# A file counts as unchanged once its ctime is two whole seconds before a pass.
	eventually clock_has_reached $((EPOCHSECONDS + 2))
	count_reads
	((READS > 2000))
	count_reads
	((READS < 500))
	you 'chmod 644 a/b/chmodded; mv ~/outside/deep ~/outside/one a/b
		ssh-keygen -qt ed25519 -N "" -f ~/key; cat ~/key >a/b/private'
	session 'cd a/b; for f in chmodded deep/old one; do echo >>$f; done'
	covered session a/b/private
	you 'echo later.txt >deny-paths.conf'
	session 'echo >>a/b/was.txt'
	covered session a/b/later.txt
}
