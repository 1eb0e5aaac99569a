#!/usr/bin/env bats
# shellcheck disable=SC2016
# Denied names that a session makes itself.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'echo KEY= >.env.example'
	grant .
}
teardown() { close_session; }

read_only() { you "test -r $1 -a ! -w $1"; }

@test "an env file becomes its stand-in, and your key reaches no descriptor" {
	open_session
	inside 'cp .env.example .env; echo X=1 >>.env; exec 5<>.env; sleep 600 >/dev/null 2>&1 & echo $! >/tmp/pid'
	eventually covered inside .env
	inside 'echo Y=2 >>.env'
	you 'echo KEY=TOPSECRET >>.env'
	[ "$(inside 'cat .env /proc/$(cat /tmp/pid)/fd/5' | xargs)" = "KEY= X=1 Y=2 KEY= X=1" ]
	[ "$(xargs <"$P/.env")" = "KEY= X=1 KEY=TOPSECRET" ]
}

@test "so it does if the session ends at once" {
	session 'cp .env.example .env; echo X=1 >>.env'
	you 'grep X=1 .env; echo KEY=TOPSECRET >>.env'
	run -0 --separate-stderr session 'cat .env'
	[ "$output" = $'KEY=\nX=1' ]
}

@test "a slow writer loses nothing, on either side" {
	open_session
	inside '{ echo first; until grep -q " $PWD/.env " /proc/self/mountinfo; do sleep 0.05; done; echo second; } >.env'
	eventually inside 'grep second .env'
	close_session
	[ "$(xargs <"$P/.env")" = "first second" ]
}

@test "any other stays the session's, and you cannot write a secret into it" {
	open_session
	inside 'echo one >dev.pem; mkdir out; echo one >out/.env; touch .env'
	eventually covered inside .env
	read_only dev.pem
	read_only out/.env
	inside 'sed -i s/one/two/ dev.pem; grep two dev.pem; rm -r out'
	close_session
	you 'grep two dev.pem; echo TOPSECRET >>dev.pem'
	run -0 --separate-stderr session 'cat dev.pem'
	[ "$output" = two ]
}

@test "a later session can remove it, until you write to it" {
	session 'mkdir a b; echo one | tee a/.env >b/.env'
	you 'echo TOPSECRET >>b/.env'
	open_session
	read_only a/.env
	inside 'grep one a/.env; rm -r a'
	covered inside b/.env
	refused inside 'rm b/.env'
}

@test "nor does it go back to a session while you have it open" {
	session 'echo one >dev.pem'
	exec 5>>"$P/dev.pem"
	open_session 5>&-
	echo TOPSECRET >&5
	exec 5>&-
	covered inside dev.pem
}

@test "a session that keeps opening it to your writes is ended" {
	run -125 session 'echo one >dev.pem; while ((SECONDS < 30)); do chmod 606 dev.pem; sleep 0.02; done'
	[[ $output == *"kept opening $P/dev.pem"* ]]
}

@test "a session's file that you fill in and then restrict gets an empty stand-in" {
	open_session
	inside 'echo one >settings'
	eventually you 'echo TOPSECRET >>settings'
	you 'claude-safe-restrict-access settings'
	eventually covered inside settings
	inside 'test ! -s settings'
}

@test "so does one that you deny by a new rule" {
	open_session
	inside 'echo one >settings'
	eventually you 'echo TOPSECRET >>settings'
	you 'mkdir -p ~/.config/claude-safe; echo ./settings >>~/.config/claude-safe/deny-paths.conf'
	session 'cat settings; test ! -s settings'
}

@test "restrict takes a file from the session at once" {
	open_session
	inside 'mkdir app; echo one >app/.env'
	eventually read_only app/.env
	you 'claude-safe-restrict-access app/.env; echo TOPSECRET >>app/.env'
	eventually covered inside app/.env
}

@test "restrict empties a stand-in that a secret of yours has got into" {
	open_session
	inside 'echo X=1 >draft'
	eventually you 'echo KEY=TOPSECRET >>draft'
	you 'mv draft .env'
	eventually covered inside .env
	inside 'grep TOPSECRET .env'
	you 'claude-safe-restrict-access .env'
	close_session
	run -0 --separate-stderr session 'cat .env'
	[ "$output" = KEY= ]
}
