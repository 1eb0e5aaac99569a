#!/usr/bin/env bats
# shellcheck disable=SC2016
# On a host that cannot change owners, files stay the runner's, and all else works.

load helpers
load access
load setup

setup_file() {
	install_runner
	rm /usr/bin/newuidmap
}
setup() {
	new_project
	grant .
}
teardown() { close_session; }

@test "it is said once, and you edit what the session made, private or not" {
	run -0 session 'mkdir -m 700 made; install -m 600 README made/private; install -m 644 README plain'
	[[ $output == *"stays claude-runner's"*"newuidmap is not installed"* ]]
	[ "$(stat -c %U "$P/made")" = claude-runner ]
	you 'echo >>made/private; echo >>plain; touch made/new'
	run -0 session 'echo >>made/new; touch more'
	[[ $output != *newuidmap* ]]
}

@test "your umask applies in the runner's folders too" {
	session 'mkdir -p made/deep'
	you 'umask 077; echo x >made/deep/f'
	[ "$(stat -c %a "$P/made/deep/f")" = 600 ]
}

@test "a denied name that the session made is still yours, and denied" {
	session 'echo A=1 >.env'
	[ "$(stat -c %U "$P/.env") $(<"$P/.env")" = "alice A=1" ]
	covered session .env
}

@test "revoke takes the files with sudo" {
	session 'mkdir -m 700 made; echo x >made/f; ln -s /etc/passwd made/link'
	run -0 grant --revoke .
	[[ $output == *"using sudo"* ]]
	[ -z "$(find "$P" ! -user alice -o ! -group alice)" ]
	run ! names_runner "$P"/*
	[ "$(stat -c %U /etc/passwd)" = root ]
}

@test "so does uninstall, also in a folder that was only allowed" {
	alice mkdir lent
	session --allow /home/alice/lent 'touch made /home/alice/lent/made'
	uninstall_runner
	[ -e /home/alice/lent/made ]
	[ -z "$(find /home/alice ! -user alice)" ]
	[ -z "$(getfacl -Rsp /home/alice)" ]
}
