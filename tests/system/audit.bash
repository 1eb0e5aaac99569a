# For the tests of claude-safe-audit: `load audit`, after helpers.

REPORT=/run/report
# shellcheck disable=SC2034
CONFIG=/home/alice/.config/claude-safe/config

# Folders stand in for the kernel's settings, and say that all is well.
# bubblewrap needs one /proc with nothing mounted over it.
stand_in_for_sysctls() {
	mkdir -p /mnt/proc /mnt/kernel/yama /mnt/fs
	mount -t proc proc /mnt/proc
	cp /proc/sys/kernel/{overflowuid,overflowgid,cap_last_cap,ngroups_max,osrelease} /mnt/kernel
	cp /proc/sys/fs/nr_open /mnt/fs
	echo 1 | tee /mnt/kernel/yama/ptrace_scope /mnt/fs/protected_{hard,sym}links >/dev/null
	mount --bind /mnt/kernel /proc/sys/kernel
	mount --bind /mnt/fs /proc/sys/fs
}

# audit STATUS [OPTION...]: alice's audit, into $REPORT. It has to end so.
audit() {
	local expected=$1 status=0

	shift
	alice claude-safe-audit --json "$@" </dev/null >"$REPORT" || status=$?
	jq -c '.findings[] | select(.status != "pass") | [.id, .status, .message]' "$REPORT"
	((status == expected)) && jq -e --argjson s "$status" '.passed == ($s == 0)' "$REPORT" >/dev/null
}

# found ID STATUS [TEXT]: the text is in the message or the fix.
found() {
	jq -e --arg id "$1" --arg status "$2" --arg text "${3:-}" 'any(.findings[];
		.id == $id and .status == $status and (.message + " " + .fix | contains($text)))' \
		"$REPORT" >/dev/null
}

# warns ID [TEXT], fails ID [TEXT]: a new audit does.
warns() { audit 1 --strict && found "$1" warn "${2:-}"; }
fails() { audit 1 && found "$1" fail "${2:-}"; }
all_is_well() { audit 0 --strict; }

# stand_in PROGRAM SCRIPT: it comes before the real one, until the file is removed.
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"/usr/local/sbin/$1"
	chmod 755 "/usr/local/sbin/$1"
}

# without PROGRAM COMMAND...
without() {
	local path=/usr/bin/$1 status=0

	shift
	mv "$path" "$path.away"
	"$@" || status=$?
	mv "$path.away" "$path"
	return "$status"
}
