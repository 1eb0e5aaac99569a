#!/usr/bin/env bats
# The AppArmor profile compiles, and set-up looks after it. A folder stands in
# for the kernel's side; tests/vm-only/apparmor.bats has the real one.

load helpers
load setup
load audit

FILE=/etc/apparmor.d/claude-safe
LOADED=/sys/kernel/security/apparmor/policy/profiles/claude-safe.7
PARSERS=/opt/claude-safe-tests/apparmor

setup_file() {
	stand_in_for_sysctls
	mount -t tmpfs -o mode=755 tmpfs /sys/kernel
	mkdir -p "${LOADED%/*}" /etc/apparmor.d
}

teardown() {
	uninstall_runner
	rm -rf "$LOADED"
}

# use_parser VERSION: that release's parser and policy files. It loads nothing.
use_parser() {
	local root=$PARSERS/$1

	rm -r /etc/apparmor.d
	cp -r "$root/etc/apparmor.d" /etc
	stand_in apparmor_parser "$root/parser --skip-kernel-load \"\$@\" || exit
		case \$* in *--replace*) mkdir -p $LOADED; echo enforce >$LOADED/mode; esac"
}

@test "parser 3 compiles the profile for ABI 3.0, and parser 4 the one that allows user namespaces" {
	use_parser 3
	install_runner
	grep -x 'abi <abi/3.0>,' "$FILE"
	all_is_well
	cp "$FILE" /mnt/old
	use_parser 4
	cp /mnt/old "$FILE"
	echo 1 >/mnt/kernel/apparmor_restrict_unprivileged_userns
	warns apparmor
	install_runner
	grep -x 'abi <abi/4.0>,' "$FILE"
	grep -x '  userns,' "$FILE"
	all_is_well
	[[ $(</mnt/kernel/apparmor_restrict_unprivileged_userns) == 1 ]]
}

@test "a profile that only complains is found, and enforced again" {
	use_parser 4
	install_runner
	echo complain >"$LOADED/mode"
	warns apparmor "not enforced"
	install_runner
	all_is_well
}

@test "a profile that the parser refuses is not installed, and set-up goes on" {
	stand_in apparmor_parser 'exit 1'
	run -0 install_runner
	[[ $output == *"could not load an AppArmor profile"* && ! -e $FILE ]]
}

@test "uninstall unloads it, and removes it with its compiled copy" {
	use_parser 4
	install_runner
	mkdir -p /var/cache/apparmor/1234.0
	touch /var/cache/apparmor/1234.0/{claude-safe,other}
	uninstall_runner
	[[ ! -e $FILE && $(ls /var/cache/apparmor/1234.0) == other ]]
	[[ $(</sys/kernel/security/apparmor/.remove) == claude-safe ]]
}
