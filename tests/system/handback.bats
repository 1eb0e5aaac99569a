#!/usr/bin/env bats
# shellcheck disable=SC2016
# What the session made becomes yours, whole.

load helpers
load access
load faults

setup_file() { install_runner; }
setup() {
	new_project
	grant .
}
teardown() { close_session; }

all_yours() { [ -z "$(find "$P" ! -user alice -o ! -group alice)" ]; }
owner() { stat -c %U "$P/$1"; }
listing() { find "$P/made" -printf '%P %y %s %n %T@ %l\n' | grep -v '^[^ ]* d' | sort; }

@test "content, times, modes and links are kept" {
	open_session
	inside 'mkdir made; cd made; mkdir -m 700 private; install -m 600 ../README private/file
		echo x >one; ln one two; ln one private/three; ln -s one soft; mkfifo fifo
		truncate -s 1G sparse; echo end >>sparse; install -m 4755 one tool
		mkdir -p fixed/in; echo x >fixed/in/f; chmod -R a-w fixed; mkdir -m 1777 sticky
		echo x >sticky/f; echo x >shut; chmod 0 shut; touch -d 2001-01-01 one private'
	local before
	before=$(listing)
	close_session
	all_yours
	diff <(echo "$before") <(listing)
	grant --revoke .
	cd "$P/made"
	[ "$(stat -c %a private private/file tool fixed fixed/in/f sticky shut | xargs)" = "700 600 755 555 444 1777 0" ]
	[ "$(date -r private +%Y) $(cat private/file)" = "2001 hello" ]
	(($(stat -c %b sparse) < 1000))
}

@test "while it runs you can edit what it did not make private" {
	open_session
	inside 'install -m 644 README plain; mkdir -m 755 folder; install -m 600 README private'
	eventually you 'echo >>plain; touch folder/f'
	refused you 'cat private'
}

@test "a file that you hold open, and a folder with your shell in it, wait" {
	open_session
	inside 'mkdir folder; touch log other folder/f'
	exec 9>>"$P/log"
	alice_in "$P/folder" sleep 600 7>&- 8<&- 9>&- &
	eventually pgrep -u alice -x sleep
	close_session
	grep -q '2 files of claude-runner.s will be handed back next time' "$SAID"
	[ "$(owner log) $(owner folder) $(owner other) $(owner folder/f)" = "claude-runner claude-runner alice alice" ]
	echo late >&9
	exec 9>&-
	pkill -u alice -x sleep
	wait
	session true
	all_yours
	[ "$(cat "$P/log")" = late ]
}

@test "among many files of a new folder, only the one that you hold open waits" {
	open_session
	inside 'mkdir made; cd made; for n in {1..70}; do seq $((n * 100)) >$n; done
		seq 300000 >large; chmod 200 5; cksum 1* 6* 7* large >../sums'
	exec 9>>"$P/made/40"
	close_session
	[ "$(find "$P" ! -user alice)" = "$P/made/40" ]
	echo late >&9
	exec 9>&-
	session true
	all_yours
	[ "$(tail -qn 1 "$P"/made/{5,40} | xargs)" = "500 late" ]
	you 'cd made; cksum 1* 6* 7* large | diff - ../sums'
}

@test "the first of two sessions to end disturbs nothing" {
	open_session
	inside 'touch first'
	session 'touch second; cat first'
	[ "$(owner first) $(owner second)" = "claude-runner claude-runner" ]
	inside 'echo >>second; chmod +x README'
	close_session
	all_yours
}

@test "the exit says what changed, and nothing when nothing did" {
	run -0 session 'echo >>README; touch new'
	[ "${lines[-1]}" = "claude-safe: 2 files changed: README, new" ]
	run -0 session 'cat README >/dev/null'
	[ "${#lines[@]}" = 1 ]
}

@test "the files are handed back even if the launcher is killed" {
	open_session
	inside 'touch made'
	pkill -9 -o -x claude-safe
	eventually all_yours
}

# Signals a revoke at its Nth rename.
signalled_at() {
	traced -e trace=renameat2 -e inject="renameat2:signal=$1:when=$2" claude-safe-grant-access --revoke .
}

@test "a hand-back that is interrupted loses nothing" {
	local before point
	for point in INT:2 INT:5; do
		rm -rf "$P/made"
		grant .
		as_runner sh -c "cd $P; mkdir -p made/a made/b; for f in 1 2 3; do echo \$f >made/a/\$f; echo \$f >made/b/\$f; done"
		before=$(listing)
		run ! signalled_at "${point%:*}" "${point#*:}"
		grep -q "SIG${point%:*}" "$TRACE"
		run ! all_yours
		diff <(echo "$before") <(listing)
		grant --revoke .
		all_yours
		diff <(echo "$before") <(listing)
		[ -z "$(find "$P" -name '.claude-safe*')" ]
	done
}
