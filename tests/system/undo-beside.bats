#!/usr/bin/env bats
# Undo beside the work of your own git, editor and servers.
# shellcheck disable=SC2016

load undo

private_database() {
	you 'mkdir -p a; mkdir -m 700 a/pg; cd a/pg; echo 16 >PG_VERSION; echo SECRET >table; touch wal1'
}

@test "a file that you saved by rename, and the session then emptied, can be had back" {
	you 'echo precious >notes'
	open_session
	you 'sed -i "\$amore" notes'
	eventually inside ': >notes'
	close_session
	undo --yes notes
	has notes precious
}

@test "a branch that you moved and packed after the session stays where it is" {
	session 'git gc -q; touch made'
	you 'git commit -q --allow-empty -m Mine; git gc -q'
	undo --yes
	[[ ! -e $P/made && $(you 'git log -1 --format=%s') == Mine ]]
}

@test "so does its index, if you did that during the session" {
	open_session
	inside 'touch made'
	you 'touch mine; git add mine; git commit -qm Mine; git gc -q'
	close_session
	undo --yes
	[[ ! -e $P/made && -z $(you 'git status --short') ]]
}

@test "a branch that cannot go back is named with its commit" {
	you 'git branch side; git gc -q'
	session 'git branch -qD side'
	you 'git commit -q --allow-empty -m Mine; git gc -q'
	run -0 undo --yes
	says "branch side does not go back; it was $(you 'git rev-parse --short=7 HEAD~')"
}

@test "a repository that the session made, and you have used, stays whole" {
	session 'git init -q sub; cd sub; git commit -q --allow-empty -m Theirs; touch ../made'
	you 'git -C sub commit -q --allow-empty -m Mine'
	undo --yes
	[[ ! -e $P/made && $(you 'git -C sub log --format=%s' | xargs) == 'Mine Theirs' ]]
}

@test "HEAD stays with a branch of the session's on which you have committed" {
	session 'git switch -qc side; git commit -q --allow-empty -m Theirs; touch made'
	you 'git commit -q --allow-empty -m Mine'
	undo --yes
	[[ ! -e $P/made && $(you 'git branch --show-current') == side ]]
}

@test "what you stage in the main checkout outlives the undo of a worktree's session" {
	local main=$P

	you 'git worktree add -q ../tree'
	P=/home/alice/tree
	grant .
	open_session
	inside 'touch made; git add made'
	alice_in "$main" sh -c 'touch staged; git add staged'
	close_session
	undo --yes
	[[ -z $(you 'git status --short') && $(alice_in "$main" git status --short) == 'A  staged' ]]
}

@test "a private database that runs beside the session is neither counted nor undone" {
	private_database
	open_session
	inside 'touch made'
	you 'cd a/pg; echo row >>table; mv wal1 wal2'
	close_session
	grep -F '1 file added (made);' "$SAID"
	undo --yes
	[[ ! -e $P/made && $(you 'cd a/pg; ls; tail -1 table' | xargs) == 'PG_VERSION table wal2 row' ]]
}

@test "a part of a private database comes back closed, and is in no diff" {
	private_database
	session 'mv a b'
	run -0 undo --diff
	[[ $output == *a/pg/table* && $output != *SECRET* ]]
	undo --yes a/pg/table
	has a/pg/table SECRET
	session 'cat README; ! grep SECRET a/pg/table'
}

@test "a container's files, which are root's, are neither counted nor undone" {
	mkdir "$P/logs"
	touch "$P/logs/"{current,old}
	open_session
	inside 'touch made'
	echo line >>"$P/logs/current"
	rm "$P/logs/old"
	close_session
	undo --yes
	[[ ! -e $P/made && ! -e $P/logs/old ]]
	has logs/current line
}

@test "a committed package, and a file named like one of ours, come back" {
	you 'mkdir node_modules; echo a | tee node_modules/a.js >config.session; git add node_modules'
	remember_tree
	session 'sed -i s/a/b/ node_modules/a.js; rm config.session'
	undo --yes
	tree_is_as_before
}

@test "a diff that waits in a pager holds up no launch" {
	session 'seq 100000 >large'
	exec 6< <(undo --diff)
	read -r -u 6
	alice_in "$P" timeout 30 claude-safe --bash 'touch made' </dev/null 6<&-
	exec 6<&-
	[[ -e $P/made ]]
}

@test "a running session that saves nothing holds an undo off too" {
	session 'touch made'
	open_session --no-undo
	run -1 undo --yes
	[[ $output == *'a session is running'* && -e $P/made ]]
	close_session
	undo --yes
	[[ ! -e $P/made ]]
}

@test "a secret that a session with no view replaced comes back, whatever inode it got" {
	you 'echo SECRET >.env'
	for _ in 1 2 3 4; do
		session --no-confine 'rm .env; echo junk >.env'
		undo --yes
		has .env SECRET
	done
}
