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
