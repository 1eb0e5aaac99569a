#!/usr/bin/env bats
# shellcheck disable=SC2016
# The deny list stays held while both sides work.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'echo secret >.env; echo KEY= >.env.example; mkdir sub'
	grant .
	open_session
}
teardown() { close_session; }

pinned() { inside "grep -q ' $P/$1 ' /proc/self/mountinfo"; }

yours() { [ "$(stat -c %U "$P/$1")" = alice ]; }

@test "no read succeeds while you save by rename 1,000 times" {
	inside '(until [ -e /tmp/stop ]; do
		for f in .env saving README; do read -r line <$f && echo $line; done
	done 2>/dev/null | sort -u >/tmp/read; touch /tmp/done) >/dev/null 2>&1 &'
	you 'for i in {1..1000}; do echo secret >saving; mv saving .env; done'
	run -0 inside 'touch /tmp/stop; until [ -e /tmp/done ]; do sleep 0.1; done; cat /tmp/read'
	[ "$output" = hello ]
}

@test "the session cannot rename, delete or replace it, also after you saved it" {
	for round in before after; do
		refused inside 'mv .env gone'
		refused inside 'rm -f .env'
		refused inside 'echo x >mine; mv mine .env'
		refused inside 'ln .env twin || { echo not permitted; false; }'
		inside 'git clean -fdxq || true; test ! -e mine'
		[ -s "$P/.env" ]
		you "echo $round >tmp; mv tmp .env"
		eventually pinned .env
	done
}

@test "a new secret of yours is denied, and a new file beside one is opened" {
	you 'echo s >sub/.env; echo a >beside; echo b >.hidden; mkdir -p new/er; echo s >new/er/.env'
	eventually pinned sub/.env
	eventually pinned new/er/.env
	refused inside 'cat sub/.env'
	refused inside 'cat new/er/.env'
	eventually inside 'echo >>beside; echo >>.hidden'
}

@test "a key that you make is private and denied" {
	you 'ssh-keygen -qt ed25519 -N "" -f sub/deploy'
	eventually pinned sub/deploy
	refused inside 'cat sub/deploy'
	eventually inside 'cat sub/deploy.pub'
	[ "$(stat -c %a "$P/sub/deploy")" = 600 ]
}

@test "a match that the session made is yours and denied before you fill it in" {
	inside 'cp .env.example sub/.env'
	eventually yours sub/.env
	inside 'rm -f sub/.env; cp .env.example sub/.env'
	eventually yours sub/.env
	[ "$(cat "$P/sub/.env")" = KEY= ]
	you 'echo secret >>sub/.env'
	eventually pinned sub/.env
	refused inside 'cat sub/.env'
	refused inside 'chmod 666 sub/.env'
}

@test "holding such a match open does not keep it" {
	inside 'exec 5<>sub/.env; sleep 600 >/dev/null 2>&1 & echo $! >/tmp/pid'
	eventually yours sub/.env
	you 'echo secret >>sub/.env'
	run -0 inside 'cat /proc/$(cat /tmp/pid)/fd/5'
	[ -z "$output" ]
}

@test "restrict takes effect in a running session" {
	inside 'cat README'
	you 'claude-safe-restrict-access README'
	eventually pinned README
	refused inside 'cat README'
}

@test "the watch goes on while the launcher is stopped" {
	pkill -STOP -o -x claude-safe
	you 'echo s >sub/.env'
	eventually pinned sub/.env
	pkill -CONT -x claude-safe
	refused inside 'cat sub/.env'
}

@test "a flood of events loses no secret" {
	pkill -STOP -n -x claude-safe
	you "cd sub; seq $(($(</proc/sys/fs/inotify/max_queued_events) / 2)) | xargs touch; echo s >.env"
	pkill -CONT -x claude-safe
	eventually pinned sub/.env
	refused inside 'cat sub/.env'
}

@test "a slow writer of a denied name loses nothing" {
	inside '{ echo first; while [ -O a.tfstate ]; do sleep 0.05; done; sleep 0.2; echo second; } >a.tfstate'
	refused inside 'cat a.tfstate'
	close_session
	[ "$(xargs <"$P/a.tfstate")" = "first second" ]
}

@test "a second launch does not forget a denied file that is out of sight" {
	you 'mkdir certs; echo secret >certs/server.key'
	eventually pinned certs/server.key
	inside 'mkdir -m 700 hidden; mv certs hidden/'
	session true
	inside 'mv hidden/certs test; touch marker.env'
	eventually yours marker.env
	refused inside 'cat test/server.key'
}

@test "a package's .env, and a branch named like one, are left alone" {
	inside 'git switch -qc add-prod.env; mkdir -p node_modules/x; touch node_modules/x/.env marker.env'
	eventually yours marker.env
	inside 'git commit -qm x --allow-empty; rm -r node_modules'
}
