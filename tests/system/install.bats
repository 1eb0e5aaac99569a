#!/usr/bin/env bats
# claude-safe-install: its plan, its questions, and the account that it makes.

load helpers
load setup

setup() { remember_host; }

teardown() {
	stop_terminal
	uninstall_runner
}

@test "the runner is locked, has no shell and no other group, and a private home" {
	run -0 install_runner
	[[ $(passwd -S claude-runner) == "claude-runner L "* ]]
	[[ $(getent passwd claude-runner) == */nologin ]]
	[[ $(id -Gn claude-runner) == claude-runner ]]
	[[ $(stat -c '%U %a' /var/lib/claude-runner) == 'claude-runner 700' ]]
	run ! sudo -u claude-runner sudo -n true
}

@test "--dry-run, no terminal, a wrong option and the answer no change nothing" {
	run -0 alice claude-safe-install --dry-run --yes
	[[ $output == *"create the account claude-runner"* ]]
	run -1 alice claude-safe-install </dev/null
	[[ $output == *"use --yes"* ]]
	run -2 alice claude-safe-install --yes --dryrun
	run -2 alice claude-safe-install --yes now
	start_terminal
	type_line claude-safe-install
	wait_for_text 'Go ahead?'
	type_line n
	wait_for_text 'nothing was changed'
	stop_terminal
	host_is_as_before
}

@test "a second run changes nothing" {
	install_runner
	remember_host
	run -0 install_runner
	[[ $output == *"set up already"* ]]
	host_is_as_before
}

@test "a second run repairs the account and the rule" {
	install_runner
	remember_host
	usermod --shell /bin/bash --groups users claude-runner
	chmod 755 /var/lib/claude-runner
	rm /etc/sudoers.d/zz-claude-safe-*
	install_runner
	host_is_as_before
}

@test "someone who may not sudo is told what to ask for, and that works" {
	run -1 install_runner bob
	[[ $output == *"bob may not use sudo"*"SUDO_UID=$(id -u bob)"* ]]
	host_is_as_before
	alice sudo env SUDO_UID="$(id -u bob)" claude-safe-install --yes </dev/null
	[[ $(bob sudo -n -u claude-runner id -un) == claude-runner ]]
	run ! bob sudo -n true
	alice sudo env SUDO_UID="$(id -u bob)" claude-safe-uninstall --yes
	host_is_as_before
}

@test "an account that only has the runner's name is left alone" {
	useradd -m claude-runner
	remember_host
	install_runner
	id "claude-runner-$(id -u alice)"
	uninstall_runner
	host_is_as_before
	userdel -r claude-runner
}

@test "a rule that sudo does not follow is reported, and set-up stays unfinished" {
	cp -a /etc/sudoers /run/sudoers
	echo 'alice ALL=(claude-runner) PASSWD: ALL' >>/etc/sudoers
	run install_runner
	cp -a /run/sudoers /etc/sudoers
	[[ $status == 1 && $output == *"sudo does not follow"* ]]
	run -0 alice claude-safe-install --dry-run
	[[ $output == *"install is unfinished"* ]]
	install_runner
}

@test "a rule that visudo rejects never takes effect" {
	ln -s /bin/false /usr/local/sbin/visudo
	run install_runner
	rm /usr/local/sbin/visudo
	[[ $status == 1 && $output == *visudo* ]]
	[[ $(sudo -l -U alice) != *claude-runner* ]]
	install_runner
	[[ $(sudo -l -U alice) == *claude-runner* ]]
}
