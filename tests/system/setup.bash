# For the tests of install and uninstall: `load setup`, after helpers.

# Everything that set-up may touch. bats and tmux keep their own files in /tmp.
host_snapshot() {
	snapshot /etc /home /root /srv /tmp /var/lib/claude* /var/tmp /var/spool 2>/dev/null |
		grep -Ev '^/tmp/(bats-run|tmux)-'
	cat /etc/{passwd,group,shadow,gshadow,subuid,subgid}
}

remember_host() { host_snapshot >/run/host-before; }
host_is_as_before() { host_snapshot | diff /run/host-before -; }

# uninstall_runner [NAME]
uninstall_runner() {
	as_user "${1:-alice}" / claude-safe-uninstall --yes </dev/null
}

# add_carol: she may use sudo, with the password "sesame" every time.
add_carol() {
	useradd -m -s /bin/bash carol
	echo carol:sesame | chpasswd
	printf '%s\n' 'Defaults:carol timestamp_timeout=0' 'carol ALL=(ALL:ALL) ALL' \
		>/etc/sudoers.d/carol
	chmod 440 /etc/sudoers.d/carol
}

# session_works NAME RUNNER [VARIABLE=VALUE...]: grants ~/p, and writes there as RUNNER.
session_works() {
	local name=$1 runner=$2 project

	shift 2
	project=$(getent passwd "$name" | cut -d: -f6)/p
	as_user "$name" / "$@" claude-safe-grant-access "$project" &&
		as_user "$name" "$project" "$@" claude-safe --bash 'id -un >who' </dev/null &&
		[[ $(<"$project/who") == "$runner" ]] &&
		as_user "$name" "$project" rm who
}

# For tests that install many times: starting the real one is most of an install.
use_empty_claude() {
	rm /usr/local/bin/claude
	install -m 755 /bin/echo /usr/local/bin/claude
}

# Set-up makes its changes through sudo. This one kills its caller after
# the command that /mnt/countdown points to. Those that only prepare a
# draft are not counted, apart from the first.
use_killing_sudo() {
	cat >/mnt/sudo <<-'EOF'
		#!/bin/sh
		read -r caller </proc/$PPID/comm
		read -r left </mnt/countdown
		case $left:$caller in
		[1-9]*:claude-safe-[iu]n*) ;;
		*) exec /usr/bin/sudo "$@" ;;
		esac
		case $* in
		*/chmod*) exec /usr/bin/sudo "$@" ;;
		*/dd*.json*) [ ! -f /var/lib/claude-safe/$(id -u).json ] || exec /usr/bin/sudo "$@" ;;
		esac
		/usr/bin/sudo "$@"
		status=$? left=$((left - 1))
		echo $left >/mnt/countdown
		[ $left != 0 ] || kill -9 $PPID
		exit $status
	EOF
	install -m 666 /dev/null /mnt/countdown
	install -m 755 /mnt/sudo /usr/local/sbin/sudo
}

# killed_after N COMMAND...: fails if the command ended before its Nth change.
killed_after() {
	local status=0

	echo "$1" >/mnt/countdown
	echo "--- killed after $1"
	shift
	"$@" || status=$?
	echo 0 >/mnt/countdown
	((status == 137))
}

# last_id FILE [NAME]: the end of alice's last range in /etc/subuid or /etc/subgid.
last_id() { awk -F: -v name="${2:-alice}" '$1 == name { last = $2 + $3 - 1 } END { print last }' "$1"; }

# What alice's rootless containers get. podman keeps its mapping while its pause
# process lives, so each call has a podman of its own.
podman_mapping() {
	local folder

	folder=$(alice mktemp -d /dev/shm/podman.XXXXXX)
	alice HOME="$folder" XDG_RUNTIME_DIR="$folder" TMPDIR="$folder" podman --storage-driver vfs \
		--cgroup-manager cgroupfs --events-backend none --log-level error \
		unshare cat /proc/self/{uid,gid}_map
	kill -9 "$(<"$folder/libpod/tmp/pause.pid")"
	rm -rf "$folder"
}
