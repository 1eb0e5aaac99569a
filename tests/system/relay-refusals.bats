#!/usr/bin/env bats
# shellcheck disable=SC2016
# The launcher changes modes and times for the session: only these, and only here.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'echo s >.env; echo {} >.mcp.json; mkdir folder'
	grant .
}

# Without a view, nothing but the launcher's own check stands in the way.
unchanged_by() {
	local before
	before=$(stat -c '%a %Y' "$1")
	refused session --no-confine "chmod 777 $1"
	refused session --no-confine "touch -d 2001-01-01 $1"
	[ "$(stat -c '%a %Y' "$1")" = "$before" ]
	session --no-confine 'chmod +x README; touch -d 2001-01-01 README'
}

@test "no setuid or setgid bit on a file" {
	session 'chmod 6755 README; chmod g+s folder; ./README 2>/dev/null || [ $? = 127 ]'
	[ -x "$P/README" ]
	[ ! -u "$P/README" ]
	[ ! -g "$P/README" ]
	[ -g "$P/folder" ]
}

@test "not a denied file" { unchanged_by "$P/.env"; }
@test "not a guarded file" { unchanged_by "$P/.mcp.json" && unchanged_by "$P/.git/hooks"; }
@test "not a file outside the grant" { unchanged_by /home/alice/.bashrc && unchanged_by /home/alice; }

@test "not through a link to the outside" {
	alice touch outside
	you 'ln ~/outside hard; ln -s ~/outside soft'
	unchanged_by "$P/hard"
	unchanged_by "$P/soft"
	[ "$(stat -c %a /home/alice/outside)" = 644 ]
}

@test "not in another project, nor in a read-only one" {
	make_project "$P.other"
	you 'touch folder/f'
	grant "$P.other"
	grant --read-only folder
	unchanged_by "$P.other/README"
	unchanged_by "$P/folder/f"
}

# SIGALRM is bit 13 of the mask. It stays pending while the chmod waits.
alarm_is_pending() { grep -qs '^ShdPnd:.*2000$' "/proc/$(pgrep -u claude-runner -x python3)/status"; }

@test "a signal does not fail a chmod that is waiting for the launcher" {
	open_session
	pkill -STOP -n -x claude-safe
	{ eventually alarm_is_pending || true; pkill -CONT -n -x claude-safe; } 7>&- 8<&- &
	inside 'python3 -c "import os, signal
signal.signal(signal.SIGALRM, lambda *_: print(\"alarm\"))
signal.setitimer(signal.ITIMER_REAL, 0.3)
os.chmod(\"README\", 0o755)"' | grep -x alarm
	close_session
	[ -x "$P/README" ]
}
