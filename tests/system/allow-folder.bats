#!/usr/bin/env bats
# claude-safe-allow --folder, in a session that is running.
# shellcheck disable=SC2016

load helpers
load access

setup_file() { install_runner; }

setup() {
	new_project
	grant .
	LIB=/home/alice/code$BATS_TEST_NUMBER/lib
	make_project "$LIB"
	alice_in "$LIB" sh -c 'echo SECRET >.env; echo example >.env.example; echo DIARY >../diary'
}

teardown() { close_session; }

allow() { alice_in "$P" claude-safe-allow "$@" </dev/null; }

works_in_lib() {
	run ! inside "cat $LIB/README"
	allow --folder "$LIB"
	inside "cd $LIB; grep hello README; echo made >made; chmod +x README; git add made; git commit -qm Made"
	[[ $(inside "cat $LIB/.env 2>&1 || true") != *SECRET* ]]
	run ! inside "cat $LIB/../diary"
	close_session
	[[ $(stat -c %U "$LIB/made") == alice && -x $LIB/README ]]
	run ! names_runner "$LIB"
}

@test "the session works there, and the exit hands it back with no ACL left" {
	open_session
	works_in_lib
	run ! session "cat $LIB/README"
}

@test "the same with no account" {
	open_session --no-account
	works_in_lib
}

@test "the same with no view" {
	alice chmod 700 "${LIB%/*}"
	open_session --no-confine
	inside "git config --global --add safe.directory $LIB"
	works_in_lib
}

@test "a secret there has its stand-in from the first moment" {
	open_session --no-account
	inside "timeout 30 sh -c 'until cat /.opened$LIB/.env /.opened/.env 2>/dev/null | grep .; do :; done' >seen 2>&1 &"
	allow --folder "$LIB"
	eventually test -s "$P/seen"
	[[ $(<"$P/seen") == example ]]
}

@test "a secret that you save there later is denied too" {
	open_session
	allow --folder "$LIB"
	alice sh -c "echo SECRET >$LIB/late.pem; echo open >$LIB/late.txt"
	eventually inside "grep open $LIB/late.txt"
	eventually inside "[[ -z \$(cat $LIB/late.pem) && -r $LIB/late.pem ]]"
}

@test "its hooks are pinned, and a guarded file that the session makes there is held" {
	open_session
	allow --folder "$LIB"
	refused inside "touch $LIB/.git/hooks/pre-commit"
	inside "echo {} >$LIB/.mcp.json"
	P=$LIB held .mcp.json
}

@test "--read-only lets it read and no more" {
	open_session --no-account
	allow --folder "$LIB" --read-only
	inside "grep hello $LIB/README"
	refused inside "touch $LIB/made"
	run -1 allow --folder "$LIB"
	[[ $output == *"--allow $LIB"* ]]
}

@test "a sibling opens by its relative path, twice over, and nothing is said on the session's screen" {
	alice sh -c 'mkdir sibling; echo near >sibling/file'
	open_session
	allow --folder ../sibling
	allow --folder ../sibling --folder "$LIB"
	inside "grep near ../sibling/file; grep hello $LIB/README"
	[[ $(wc -l <"$SAID") == 1 ]]
	run -1 alice_in "$LIB" claude-safe-grant-access --revoke --all
	[[ $output == *'a session is running'* ]]
}

@test "a folder outside your home opens, and so does one in /tmp" {
	install -d -o alice /srv/data /tmp/data
	alice sh -c 'echo far | tee /srv/data/file >/tmp/data/file'
	open_session
	allow --folder /srv/data --folder /tmp/data
	[[ $(inside 'cat /srv/data/file /tmp/data/file' | xargs) == 'far far' ]]
}

@test "a path that the session has taken is refused, and the session goes on" {
	install -d -o alice /tmp/taken
	open_session
	inside 'ln -s "$PWD" /tmp/taken'
	run -1 allow --folder /tmp/taken
	[[ $output == *'File exists'*'/tmp/taken was not opened'* && $(wc -l <"$SAID") == 1 ]]
	allow --folder "$LIB"
	inside "grep hello $LIB/README"
	close_session
	run ! names_runner /tmp/taken
}

@test "a link that the session left does not choose the folder" {
	open_session
	inside "ln -s ${LIB%/*} docs"
	run -1 allow --folder docs
	[[ $output == *'a link that a session could have made'* ]]
	run ! inside 'cat docs/diary'
	allow --folder "${LIB%/*}"
	inside 'grep DIARY docs/diary'
}

@test "nor does one in a folder that was opened before" {
	open_session --no-account
	allow --folder "$LIB"
	alice mkdir -p private
	inside "ln -s /home/alice/private $LIB/docs"
	run -1 allow --folder "$LIB/docs"
	[[ $output == *'a link that a session could have made'* ]]
	allow --folder ../private
}

@test "a mistake in its deny list, or private data, is refused, and the session goes on" {
	alice sh -c 'mkdir -m 700 pg; touch pg/PG_VERSION'
	alice_in "$LIB" sh -c 'echo "[a" >deny-paths.conf'
	open_session
	run -1 allow --folder ../pg
	[[ $output == *'private data'* ]]
	run -1 allow --folder "$LIB"
	[[ $output == *deny-paths.conf:1* ]]
	rm "$LIB/deny-paths.conf"
	allow --folder "$LIB"
	inside "grep hello $LIB/README"
}
