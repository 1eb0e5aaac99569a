#!/usr/bin/env bats
# The checks at launch, and the installer's answer to ptrace_scope.

load helpers
load setup

# A folder stands in for /proc/sys/kernel, so that Yama can be there or not.
# bubblewrap needs one /proc with nothing mounted over it.
setup_file() {
	mkdir /mnt/proc /mnt/kernel
	mount -t proc proc /mnt/proc
	cp /proc/sys/kernel/{overflowuid,overflowgid,cap_last_cap,ngroups_max,osrelease} /mnt/kernel
	mount --bind /mnt/kernel /proc/sys/kernel
}

setup() {
	set_yama 1
	install_runner
}

teardown() { uninstall_runner; }

set_yama() {
	mkdir -p /mnt/kernel/yama
	echo "$1" >/mnt/kernel/yama/ptrace_scope
}

launch() { alice claude-safe --no-project "$@" --bash 'echo started' </dev/null; }

@test "when all is well, --strict starts a session with one line of ours" {
	run -0 --separate-stderr launch --strict
	[[ $output == started && ${#stderr_lines[@]} == 1 ]]
}

@test "ptrace_scope 0 is a warning, which the installer cures and uninstall takes back" {
	conf=/etc/sysctl.d/99-claude-safe.conf
	[[ ! -e $conf ]]
	set_yama 0
	run -0 launch
	[[ $output == *"ptrace_scope is 0"*claude-safe-install*started* ]]
	run -125 launch --strict
	install_runner
	grep -x 'kernel.yama.ptrace_scope = 1' "$conf"
	launch --strict
	uninstall_runner
	[[ ! -e $conf ]]
}

@test "a stricter ptrace_scope is not lowered" {
	set_yama 2
	install_runner
	[[ $(</proc/sys/kernel/yama/ptrace_scope) == 2 ]]
	launch --strict
}

@test "no Yama is a warning for the installer and --strict only" {
	rm -r /mnt/kernel/yama
	run -0 install_runner
	[[ $output == *"no Yama"* ]]
	run -125 launch --strict
	[[ $output == *"no Yama"* ]]
	run -0 launch
	[[ $output != *Yama* ]]
}

@test "a runner in another group is refused, unless the checks are skipped" {
	usermod --groups users claude-runner
	run -125 launch
	[[ $output == *"in a group other than its own"* ]]
	launch --skip-checks
}

@test "a runner whose home is open is refused, and a login shell is a warning" {
	chmod 755 /var/lib/claude-runner
	run -125 launch
	[[ $output == *"mode 0700"* ]]
	chmod 700 /var/lib/claude-runner
	usermod --shell /bin/sh claude-runner
	run -0 launch
	[[ $output == *"has a login shell"* ]]
}

@test "without user namespaces the launcher names the setting and --no-confine" {
	echo 0 >/mnt/kernel/unprivileged_userns_clone
	run launch
	refused=$status message=$output
	run launch --no-confine
	rm /mnt/kernel/unprivileged_userns_clone
	[[ $refused == 125 && $message == *unprivileged_userns_clone*--no-confine* ]]
	[[ $status == 0 && $output == *started* ]]
}
