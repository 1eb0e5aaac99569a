#!/usr/bin/env bats
# shellcheck disable=SC2016
# You go on working while a session exits, and nothing is lost.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'git config gc.auto 0'
	grant .
}
teardown() { close_session; }

# meanwhile SCRIPT: runs it as alice, over and over, until the session is gone.
meanwhile() {
	rm -f /tmp/{begun,stop}
	you "until [ -e /tmp/stop ]; do $1; touch /tmp/begun; done" 3>&- 7>&- 8<&- &
	eventually test -e /tmp/begun
	close_session
	touch /tmp/stop
	wait $!
}

@test "every line that you append to its log is there, beside all its files" {
	open_session
	inside 'mkdir out; cd out; seq 1500 | xargs touch; touch log'
	meanwhile 'for _ in {1..50}; do echo $((++n)) | tee -a ~/lines >>out/log; done'
	cmp "$P/out/log" /home/alice/lines
	[ "$(find "$P/out" -type f -user alice | wc -l)" = 1501 ]
}

@test "your commits record no deletion, and lose no object" {
	open_session
	inside 'mkdir -p src/{1..30}; for f in src/{1..30}/{1..50}; do echo $f >$f; done
		git add .; git commit -qm Many'
	meanwhile 'echo $((++n)) >>README; git commit -qam "Mine $n"'
	you 'git fsck --strict'
	[ -z "$(you 'git log --diff-filter=D --oneline; git status --porcelain')" ]
}

# busy_exits SEED: 25 of them in $P, while alice writes, renames and commits there.
busy_exits() {
	local n

	rm -f /tmp/done
	alice_in "$P" python3 "$BATS_TEST_DIRNAME/../busy_user.py" "$1" /tmp/done 3>&- &
	local user=$!

	for n in {1..25}; do
		session "mkdir -p made$n/deep; cd made$n; for f in {,deep/}{a,b,c}; do echo $n >\$f; done
			ln a same; : >log" 2>/dev/null
	done
	touch /tmp/done
	wait "$user"
	[ "$(cat "$P"/made*/{,deep/}{a,b,c} | wc -l)" = 150 ]
	[ "$(find "$P" -name same -links 2 | wc -l)" = 25 ]
	[ -z "$(find "$P" ! -user alice)" ]
	you 'git fsck --strict'
	[ -z "$(you 'git log --diff-filter=D --name-only --format= | grep -v /mine || true')" ]
}

# Every exit walks all that alice has made so far, so one project would slow them down.
@test "you write, rename and commit all through 200 exits" {
	local round

	for round in {1..8}; do
		P=/home/alice/round$round
		make_project "$P"
		you 'git config gc.auto 0'
		grant .
		busy_exits "${SEED:-1}$round"
	done
}
