#!/usr/bin/env bats
# What the installer offers: programs, Claude Code, ptrace_scope and the login.

load helpers
load setup

teardown() {
	stop_terminal
	# A session takes a moment to notice that its terminal is gone.
	eventually uninstall_runner
}

# The host has no network, so apt-get and npm are stand-ins that note their
# arguments and put the program back.
stand_in() {
	printf '#!/bin/sh\necho "$(id -un) $(umask) $*" >>/mnt/%s\n%s\n' "$1" "$2" >"/usr/local/bin/$1"
	chmod 755 "/usr/local/bin/$1"
	install -m 666 /dev/null "/mnt/$1"
}

@test "a missing program is installed by its package's name" {
	mv /usr/bin/rg /mnt/rg
	stand_in apt-get '[ "$2" = update ] || mv /mnt/rg /usr/bin/rg'
	umask 077
	run -0 install_runner
	[[ $output == *"install the package ripgrep"* && $output != *"not installed"* ]]
	grep -x 'root 0022 .*install.* ripgrep' /mnt/apt-get
	run -0 uninstall_runner
	[[ $output == *"sudo apt-get remove ripgrep"* && -x /usr/bin/rg ]]
}

@test "newuidmap is installed by its package's name, before the runner gets its id" {
	mv /usr/bin/newuidmap /mnt
	stand_in apt-get '[ "$2" = update ] || mv /mnt/newuidmap /usr/bin'
	install_runner
	grep -x 'root .*install.* uidmap' /mnt/apt-get
	[[ $(id -u claude-runner) == "$(last_id /etc/subuid)" ]]
}

@test "an offer can be declined, and set-up goes on" {
	mv /usr/bin/socat /mnt/socat
	stand_in apt-get false
	start_terminal
	type_line 'ANTHROPIC_API_KEY=dummy claude-safe-install; echo ended-$?'
	wait_for_text 'Go ahead?'
	type_line c
	wait_for_text 'Install the package socat?'
	type_line n
	wait_for_text 'Let sessions reach'
	type_line n
	wait_for_text 'Add the deny list'
	type_line n
	wait_for_text ended-0
	mv /mnt/socat /usr/bin/socat
	screen_has 'not installed: socat'
	[[ ! -s /mnt/apt-get && ! -e /home/alice/.claude/settings.json ]]
	[ ! -e /home/alice/.config/claude-safe/config ]
}

@test "Claude Code comes from npm; without it, set-up fails and says so" {
	mv /usr/local/bin/claude /mnt/claude
	stand_in npm '[ "$1" = prefix ] && echo /usr/local'
	run -1 install_runner
	[[ $output == *"could not install Claude Code"*"no session starts"* ]]
	stand_in npm '[ "$1" = prefix ] && echo /usr/local || mv /mnt/claude /usr/local/bin'
	run -0 install_runner
	[[ $output == *"A session started: "*"(Claude Code)"* ]]
	grep -x 'root 0022 install --global .*@anthropic-ai/claude-code' /mnt/npm
}

@test "an npm that a session could have written is not run" {
	install_runner
	make_project /home/alice/p
	alice claude-safe-grant-access p
	alice sh -ec 'mkdir p/bin; printf "#!/bin/sh\ntouch ~/ran\n" >p/bin/npm; chmod +x p/bin/npm'
	mv /usr/local/bin/claude /mnt/claude
	stand_in npm '[ "$1" = prefix ] && echo /usr/local || mv /mnt/claude /usr/local/bin'
	USER_ENV+=(PATH=/home/alice/p/bin:/usr/local/bin:/usr/bin:/bin)
	run install_runner
	[ ! -e /mnt/claude ] || mv /mnt/claude /usr/local/bin
	[[ $status == 0 && ! -e /home/alice/ran ]]
}

@test "the login is offered, unless there is a key" {
	run -0 install_runner
	[[ $output != *"log in"* ]]
	start_terminal
	type_line 'claude-safe-install --yes; echo ended-$?'
	wait_for_text ended-0
	screen_has 'To log in later'
	type_line claude-safe-install
	wait_for_text 'https://'
}
