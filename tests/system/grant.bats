#!/usr/bin/env bats
# shellcheck disable=SC2016
# What a grant opens, what it leaves closed, and what it refuses.

load helpers
load access

setup_file() { install_runner; }
setup() { new_project; }

@test "the runner reads and writes a granted project, and nothing beside it" {
	alice sh -c 'echo mine >notes; mkdir other; echo mine >other/file'
	chmod 700 /home/alice
	refused as_runner cat "$P/README"
	grant .
	as_runner sh -c "cat $P/README && echo more >>$P/README && touch $P/new"
	refused as_runner ls /home/alice
	refused as_runner cat /home/alice/notes
	refused as_runner cat /home/alice/other/file
}

@test "a read-only grant cannot be written, even where everyone may" {
	you 'echo x >open; chmod 666 open'
	grant --read-only .
	as_runner cat "$P/README" "$P/open"
	refused as_runner sh -c "echo >>$P/open"
	refused as_runner touch "$P/new"
	session 'cat README'
	refused session 'touch new'
}

@test "a second grant writes nothing" {
	grant .
	local before
	before=$(find "$P" -printf '%p %C@\n')
	# A write would not show within one tick of the filesystem's clock.
	touch /tmp/granted
	eventually sh -c 'touch /tmp/now; [ /tmp/now -nt /tmp/granted ]'
	grant .
	[ "$(find "$P" -printf '%p %C@\n')" = "$before" ]
}

@test "it works under umask 077 and 000" {
	you 'mkdir tight loose; umask 077; echo x >tight/f'
	you 'umask 077; claude-safe-grant-access tight; cd tight; touch new
		claude-safe --bash "echo >>f; echo >>new; touch made" </dev/null'
	you 'umask 000; claude-safe-grant-access loose; cd loose; touch new
		claude-safe --bash "echo >>new" </dev/null'
	[[ $(stat -c %a "$P/tight/made") == 6?0 ]]
	[ "$(stat -c %a "$P/loose/new")" = 666 ]
}

@test "through sudo it acts for the person who typed it" {
	alice_in "$P" sudo claude-safe-grant-access .
	as_runner touch "$P/new"
	[ -z "$(find /home/alice -user root)" ]
}

@test "homes, keys and our own files are refused" {
	alice mkdir -p .ssh/keys .claude
	for path in /home/alice / /home /home/alice/.ssh /home/alice/.ssh/keys \
		/home/alice/.claude /home/alice/.local /home/bob; do
		run -1 grant "$path"
	done
	grant .
	refused as_runner ls /home/alice/.ssh
}

@test "a bad command line changes nothing" {
	you 'mkdir -- a b -d'
	run -2 grant --dryrun a
	run -2 grant --re a
	run -2 grant
	run -1 grant a missing
	run -0 grant --dry-run a
	[[ $output == *"would give"* ]]
	run ! names_runner "$P"/{a,b}
	grant a b
	grant -- -d
	as_runner touch "$P"/{a,b,-d}/new
}

@test "a project outside the home works" {
	install -d -o alice -m 700 /tmp/hers
	make_project /tmp/hers/project
	P=/tmp/hers/project grant .
	P=/tmp/hers/project session 'echo x >>README'
}

@test "a home behind a link works" {
	ln -s /home/alice /tmp/home
	alice_in "/tmp/home/${P##*/}" HOME=/tmp/home claude-safe-grant-access "/tmp/home/${P##*/}"
	alice_in "/tmp/home/${P##*/}" HOME=/tmp/home claude-safe --bash 'echo x >>README'
}

@test "a folder of someone else's in the way is named" {
	install -d -o bob -g alice -m 750 /tmp/his
	install -d -o alice /tmp/his/project
	run -1 grant /tmp/his/project
	[[ $output == *"setfacl -m u:claude-runner:x /tmp/his"* ]]
	setfacl -m u:claude-runner:x /tmp/his
	grant /tmp/his/project
}

@test "links, special files and others' files gain nothing, and are counted" {
	alice sh -c 'mkdir store; echo a >store/soft; echo b >store/hard'
	you 'ln -s ../store/soft soft; ln ../store/hard hard; mkfifo fifo
		echo c >one; ln one two'
	install -o bob /dev/null "$P/his"
	run -0 grant .
	[[ $output == *"1 file with a hard link outside"* ]]
	[[ $output == *"1 file of a special kind"* && $output == *"1 file of another user's"* ]]
	run ! names_runner /home/alice/store/{soft,hard} "$P"/{fifo,his}
	as_runner sh -c "cat $P/hard && echo >>$P/two"
	refused as_runner sh -c "echo >>$P/hard"
}

@test "odd names and depth beyond PATH_MAX work, and are escaped when printed" {
	you 'touch $'"'a\\nb\\033[2J\\377.env' \$'ok\\n\\377'"'
		for i in {1..60}; do n=$(printf "%0100d" 0); mkdir $n; cd $n; done
		echo deep >file; echo secret >.env'
	grant .
	run -0 alice claude-safe-access-status "$P"
	[[ $output == *'a\x0ab\x1b[2J\xff.env'* && $output != *$'\033'* ]]
	alice claude-safe-access-status --json | jq -e length
	session 'echo >>ok*; while cd 0* 2>/dev/null; do :; done
		echo more >>file; touch new; ! test -s .env && ! rm -f .env'
	grant --revoke .
	[ -z "$(find "$P" -user claude-runner)" ]
	rm -r "$P"
}

@test "a tree that is too deep is refused with the limit" {
	you 'python3 -c "
import os
for _ in range(3001): os.mkdir(\"d\"); os.chdir(\"d\")"'
	run -1 grant .
	[[ $output == *"more than 3000 deep"* ]]
	rm -rf "$P/d"
	grant .
}

@test "the runner gets no more than the owner, and nobody else gains" {
	you 'for m in 444 600 604 705; do echo x >$m; chmod $m $m; done
		echo x >narrow; setfacl -m u:bob:rw,m::r narrow'
	chmod 755 /home/alice
	grant .
	as_runner sh -c "cd $P; cat 444 && echo >>600 && echo >>604 && test -x 705 && echo >>narrow"
	refused as_runner sh -c "echo >>$P/444"
	run ! as_runner test -x "$P/600"
	bob cat "$P/narrow"
	refused bob sh -c "echo >>$P/narrow"
	for name in 600 604 705; do
		refused setpriv --reuid bob --regid alice --clear-groups cat "$P/$name"
	done
}

@test "a filesystem without ACLs is refused before any change" {
	you 'mkdir ram'
	mount -t ramfs ramfs "$P/ram"
	chown alice "$P/ram"
	local before
	before=$(snapshot /home/alice)
	run -1 grant ram
	[[ $output == *ramfs* && $output == *--no-account* ]]
	[ "$(snapshot /home/alice)" = "$before" ]
	umount "$P/ram"
	grant ram
}

@test "a file made in the home after the grant is shielded at the next launch" {
	grant .
	alice sh -c 'echo late >late'
	run -1 session 'cat /home/alice/late'
	[[ $output == *"No such file"* ]]
	refused session --no-confine 'cat /home/alice/late'
	session --no-confine 'cat README'
}

@test "another project, and its session's home, are out of view" {
	local first=$P home
	grant .
	home=$(session 'echo transcript >~/said; echo $HOME')
	P=/usr/local/src/second
	install -d -o alice "$P"
	you 'echo second >file'
	grant .
	session "cat file; test ! -e $first; test ! -e $home"
	P=$first session "cat ~/said; test ! -e /usr/local/src/second/file"
}

@test "with no grant the launcher names the command, or asks on a terminal" {
	you 'mkdir sub'
	run -125 alice_in "$P/sub" claude-safe --bash true
	[[ $output == *"claude-safe-grant-access $P" ]]
	start_terminal "$P/sub"
	type_line 'claude-safe --bash "echo in \$PWD"'
	wait_for_text "access to $P, and"
	type_line y
	wait_for_text "in $P/sub"
	stop_terminal
}
