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

# poll NAME...: the session reads these as fast as it can, until `polled`
# prints each line that it got.
poll() {
	inside "(until [ -e /tmp/stop ]; do
		for f in $* README; do read -r line <\$f && echo \$line; done
	done 2>/dev/null | sort -u >/tmp/read; touch /tmp/done) >/dev/null 2>&1 &"
}
polled() { inside 'touch /tmp/stop; until [ -e /tmp/done ]; do sleep 0.1; done; cat /tmp/read'; }

@test "no read succeeds while you save by rename 1,000 times" {
	poll .env saving
	you 'for i in {1..1000}; do echo secret >saving; mv saving .env; done'
	[ "$(polled | grep -v KEY=)" = hello ]
}

@test "nor while you edit it with sed -i 200 times" {
	poll .env 'sed??????'
	you 'for i in {1..200}; do sed -i "s/secret.*/secret$i/" .env; done'
	[[ $(polled | grep -v KEY=) == hello && $(<"$P/.env") == secret200 ]]
}

@test "a copy that has its ACL stays denied in later sessions, and a plain copy does not" {
	you 'cp -p .env backup; cp README plain'
	eventually inside 'grep hello plain'
	close_session
	covered session backup
}

@test "a secret that you make at the top, or beside a manifest, is never read" {
	you 'mkdir app web; touch app/package.json web/.env.example; echo secret >~/values
		for d in . app web; do cp ~/values $d/.env.local; done; git add -f */.env.local .env.local; rm */.env.local .env.local'
	close_session
	you 'rm .env .env.example; git commit -qm Secrets'
	open_session
	poll {.,app,web}/.env.local
	you 'for i in {1..17}; do for f in {.,app,web}/.env.local; do
		echo secret >$f; rm $f; cp ~/values $f; rm $f
		printf "a\nsecret\n.\nwq\n" | vim.tiny -u NONE -es $f; grep -q secret $f; rm $f
		git checkout -q --ignore-skip-worktree-bits -- $f; rm $f
	done; done'
	run -0 polled
	[ "$(grep -vx KEY= <<<"$output")" = hello ]
}

@test "a file that you save in an ordinary folder is never closed to a watcher" {
	you 'mkdir src; echo 0 >src/main.js'
	eventually inside 'test -w src/main.js'
	inside '(until [ -e /tmp/stop ]; do read -r line <src/main.js; done 2>/tmp/read; touch /tmp/done) >/dev/null 2>&1 &'
	you 'for i in {1..200}; do echo $i >src/saving; mv src/saving src/main.js; done'
	[[ -z $(polled) && $(inside 'cat src/main.js') == 200 ]]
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
	covered inside sub/.env
	covered inside new/er/.env
	eventually inside 'echo >>beside; echo >>.hidden'
}

@test "a key that you make is private and denied" {
	you 'ssh-keygen -qt ed25519 -N "" -f sub/deploy'
	eventually pinned sub/deploy
	covered inside sub/deploy
	eventually inside 'cat sub/deploy.pub'
	[ "$(stat -c %a "$P/sub/deploy")" = 600 ]
}

@test "restrict takes effect in a running session" {
	inside 'cat README'
	you 'claude-safe-restrict-access README'
	eventually pinned README
	covered inside README
}

@test "the watch goes on while the launcher is stopped" {
	pkill -STOP -o -x claude-safe
	you 'echo s >sub/.env'
	eventually pinned sub/.env
	pkill -CONT -x claude-safe
	covered inside sub/.env
}

@test "a flood of events loses no secret" {
	pkill -STOP -n -x claude-safe
	you "cd sub; seq $(($(</proc/sys/fs/inotify/max_queued_events) / 2)) | xargs touch; echo s >.env"
	pkill -CONT -x claude-safe
	eventually pinned sub/.env
	covered inside sub/.env
}

@test "a second launch does not forget a denied file that is out of sight" {
	you 'mkdir certs; echo secret >certs/server.key'
	eventually pinned certs/server.key
	inside 'mkdir -m 700 hidden; mv certs hidden/'
	session true
	inside 'mv hidden/certs test; touch marker.env'
	eventually yours marker.env
	covered inside test/server.key
}

@test "a package's .env, and a branch named like one, are left alone" {
	inside 'git switch -qc add-prod.env; mkdir -p node_modules/x; touch node_modules/x/.env marker.env'
	eventually yours marker.env
	inside 'git commit -qm x --allow-empty; rm -r node_modules'
}
