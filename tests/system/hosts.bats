#!/usr/bin/env bats
# Stand-ins for what other hosts have: WSL2, SSSD, snaps, uutils, Alpine and NixOS.
# shellcheck disable=SC2016,SC2034

load helpers
load access
load setup

setup_file() {
	use_empty_claude
	granted_project
}

# below_listener SCRIPT: as `you`.
below_listener() {
	P=$P "$BATS_TEST_TMPDIR/hold" bash -c "$(declare -f as_user alice_in you)"'; you "$1"' - "$1" </dev/null
}

@test "below a seccomp listener a session starts without the chmod relay, and says so once" {
	gcc -o "$BATS_TEST_TMPDIR/hold" "$BATS_TEST_DIRNAME/hold_listener.c"
	you 'echo KEY=SECRET >.env; touch yours'
	run -0 below_listener 'claude-safe --bash "set -e; cat .env; echo x >.envrc; cp -p README copy
		chmod +x copy; ! chmod +x yours && ! unshare -U true"'
	[[ $output == *"holds the only seccomp listener"* && $output != *SECRET* ]]
	[[ $(stat -c %U "$P/copy") == alice && -x $P/copy && ! -x $P/yours ]]
	is_held .envrc
	review --reject
	run -0 below_listener 'claude-safe --bash true'
	[[ $output != *listener* ]]
	session 'chmod +x yours'
}

# A module that asks a service, as those of SSSD and systemd-homed do, finds
# nothing in the view. So does this one, whose files are in /var/lib.
@test "a user whom only a directory knows has a name, ssh, set-up and hand-back" {
	local dana=dana@example.test P=/home/dana/p

	echo "$dana:x:1500001:1500000::/home/dana:/bin/bash" >/var/lib/extrausers/passwd
	echo 'domain users:x:1500000:' >/var/lib/extrausers/group
	echo "$dana:*:20000::::::" >/var/lib/extrausers/shadow
	sed -Ei 's/^(passwd|group|shadow):.*/& extrausers/' /etc/nsswitch.conf
	install -d -o 1500001 -g 1500000 /home/dana
	make_project "$P" "$dana"
	run -0 --separate-stderr as_user "$dana" "$P" claude-safe --no-account --bash \
		'whoami && id -gn && ssh -G host.test | grep "^user "' </dev/null
	[[ $output == "$dana"$'\ndomain users\n'"user $dana" ]]

	echo '#1500001 ALL=(ALL:ALL) NOPASSWD: ALL' >/etc/sudoers.d/dana
	install_runner "$dana"
	session_works "$dana" claude-runner-1500001
	as_user "$dana" "$P" claude-safe --bash 'touch made' </dev/null
	[[ $(stat -c %u:%g "$P/made") == 1500001:1500000 ]]
	uninstall_runner "$dana"
	run -1 grep dana /etc/sub{u,g}id
}

# As on Fedora, since the throwaway host cannot make /snap.
SNAPS=/var/lib/snapd/snap

# add_snap NAME CONFINEMENT: it has the apps NAME and NAME.other.
add_snap() {
	mkdir -p "$SNAPS/bin" "$SNAPS/$1/7/"{bin,meta}
	ln -s 7 "$SNAPS/$1/current"
	install /bin/echo "$SNAPS/$1/7/bin/say"
	printf '%s\n' "name: $1" apps: "  $1:" '    command: bin/say first' '  other:' \
		'    command: bin/say $SNAP' "confinement: $2" >"$SNAPS/$1/7/meta/snap.yaml"
	ln -s /usr/bin/snap "$SNAPS/bin/$1"
	ln -s /usr/bin/snap "$SNAPS/bin/$1.other"
}

@test "a classic snap runs, and another says why it cannot" {
	install /bin/false /usr/bin/snap
	add_snap tool classic
	add_snap boxed strict
	ln -s tool.other "$SNAPS/bin/alias"
	ln -s "$SNAPS/bin/alias" /usr/local/bin/nickname
	USER_ENV=("PATH=/usr/local/bin:/usr/bin:$SNAPS/bin")
	run -126 session 'tool "a  \$b"; nickname; boxed'
	[[ $output == *$'first a  $b\n'"$SNAPS/tool/current"$'\nclaude-safe: boxed needs snapd'* ]]
	rm /usr/bin/snap
}

@test "a file's attributes are an empty list, which the cp and mv of uutils need" {
	[[ $(you 'getfattr -m - README') == *posix_acl* ]]
	run -0 --separate-stderr session 'getfattr -m - README'
	[[ -z $output ]]
}

@test "set-up replaces BusyBox's find and chown" {
	install /bin/false /usr/local/bin/busybox
	ln -s busybox /usr/local/bin/find
	ln -s busybox /usr/local/bin/chown
	run -0 alice claude-safe-install --dry-run
	rm /usr/local/bin/{busybox,find,chown}
	[[ $output == *"install the packages coreutils, findutils"* ]]
}

@test "sudo without secure_path runs nothing from your PATH" {
	echo 'Defaults:alice !secure_path' >/etc/sudoers.d/path
	alice mkdir first
	for name in true env sh; do
		printf '#!/bin/sh\necho %s >>/home/alice/ran\nexec /bin/%s "$@"\n' "$name" "$name" |
			install /dev/stdin "/home/alice/first/$name"
	done
	alice PATH=/home/alice/first:/usr/local/bin:/usr/bin claude-safe-uninstall --yes </dev/null
	[[ ! -e /home/alice/ran ]]
	alice PATH=/home/alice/first:/usr/bin sudo true
	[[ -e /home/alice/ran ]]
}

# This comes last, since it takes the programs from their usual places.
@test "NixOS's folders give sudo, bwrap, newuidmap and bash" {
	mkdir -p /run/wrappers/bin /opt/system/sw/bin
	ln -s /opt/system /run/current-system
	mv /usr/bin/{sudo,newuidmap,newgidmap} /run/wrappers/bin
	mv /usr/bin/bwrap /usr/sbin/useradd /opt/system/sw/bin
	ln -s /bin/bash /opt/system/sw/bin
	touch /etc/NIXOS
	echo 'alice ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/alice
	sed -i 's#^@includedir.*#@include /etc/sudoers.d/alice#' /etc/sudoers
	run -1 install_runner
	[[ $output == *"the last line of security.sudo.extraConfig"* ]]
	echo '@includedir /etc/sudoers.d' >>/etc/sudoers
	install_runner
	grant .
	session 'readlink /run/current-system >made'
	[[ $(stat -c %U "$P/made") == alice ]]
}
