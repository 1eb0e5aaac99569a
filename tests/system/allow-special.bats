# --allow of a device or a socket. The tests make every node and server.
load helpers
load access

setup_file() { install_runner; }

setup() {
	new_project
	grant "$P"
	L=/home/alice/area$BATS_TEST_NUMBER
	alice mkdir "$L"
	# The rest of the lab's /dev is the real one.
	DEV=/dev/shm/devices$BATS_TEST_NUMBER
	mkdir "$DEV"
}

teardown() {
	close_session
	pkill -u alice -x socat || true
}

# serve PATH: a server of alice's.
serve() {
	alice mkdir -p "${1%/*}"
	alice socat "UNIX-LISTEN:$1,fork" 'SYSTEM:echo served' 3>&- 7>&- 8<&- &
	eventually test -S "$1"
}
ask() { echo "socat -u UNIX:$1 - | grep served"; }

# zeros PATH MODE OWNER: a device that reads as /dev/zero does.
zeros() { mknod -m "$2" "$1" c 1 5 && chown "$3" "$1"; }
use() { echo "head -c 4 $1 | wc -c | grep -x 4; echo x >$1"; }

# not_allowed WORDS [VARIABLE=VALUE] PATH: even a plan is refused.
not_allowed() {
	run -125 alice_in "$P" "${@:2:$#-2}" claude-safe --dry-run --allow "${!#}"
	[[ $output == *"$1"* ]]
}

@test "a socket of yours is open for one session, and keeps no ACL" {
	local before

	serve "$L/socket"
	serve "$L/other"
	before=$(snapshot "$L"/*)
	for wall in --skip-checks --no-account --no-confine; do
		session "$wall" --allow "$L/socket" "$(ask "$L/socket"); ! $(ask "$L/other")"
		diff <(echo "$before") <(snapshot "$L"/*)
	done
	run -1 session "$(ask "$L/socket")"
}

@test "a socket of yours in the project is closed, and the launch says how to open it" {
	local before

	serve "$P/run/socket"
	before=$(snapshot "$P/run/socket")
	run -1 session "$(ask run/socket)"
	[[ $output == *"start with --allow $P/run/socket"* ]]
	run -0 session --allow run/socket "$(ask run/socket); ! chmod 777 run/socket"
	[[ $output != *'--allow'* ]]
	diff <(echo "$before") <(snapshot "$P/run/socket")
	run -1 session "$(ask run/socket)"
}

@test "a socket that is named is open, in an allowed folder whose others are not" {
	serve "$L/socket"
	serve "$L/other"
	for wall in --skip-checks --no-account; do
		session "$wall" --allow "$L" --allow "$L/socket" "$(ask "$L/socket"); ! $(ask "$L/other")"
	done
	run -1 names_runner "$L"/*
}

@test "a device of yours, or one that is open to all, is there for one session" {
	local before

	zeros "$DEV/yours" 600 alice
	zeros "$DEV/open" 666 root
	ln -s yours "$DEV/by-id"
	before=$(snapshot "$DEV")
	session --allow "$DEV/by-id" "$(use "$DEV/by-id"); test ! -e $DEV/open"
	for wall in --skip-checks --no-account; do
		session "$wall" --allow "$DEV" "$(use "$DEV/yours"); $(use "$DEV/open")"
	done
	diff <(echo "$before") <(snapshot "$DEV")
	session "test ! -e $DEV"
}

@test "a device outside /dev works too" {
	zeros "$L/device" 600 alice
	session --allow "$L/device" "$(use "$L/device")"
	run -1 names_runner "$L"/*
}

@test "a device of root's is refused with the command that opens it" {
	zeros "$DEV/card" 660 root:video
	not_allowed "closed to claude-runner" "$DEV/card"
	you "sudo ${output##*: sudo }"
	run -0 session --allow "$DEV/card" "$(use "$DEV/card")"
	[[ $output != *skipped* ]]
	run -125 safe --no-account --dry-run --allow "$DEV/card"
	[[ $output == *'you cannot use'* ]]
}

@test "what gives away your account or the machine is refused" {
	local name

	# No driver has these numbers, and nothing opens them.
	mknod -m 666 "$DEV/disk" b 60 0
	mknod -m 666 "$DEV/keyboard" c 13 9999
	not_allowed 'a whole disk' "$DEV/disk"
	not_allowed keyboard "$DEV"
	install -d -o alice /run/user/7
	for name in "$L"/{plain,ssh-x/agent.1,S.gpg-agent,docker.sock,.X11-unix/X9,tmux-7/default,roots} \
		/run/user/7/bus; do
		serve "$name"
	done
	chown root "$L/roots"
	not_allowed 'your keys' "$L/ssh-x/agent.1"
	not_allowed 'your keys' "$L/S.gpg-agent"
	not_allowed container "$L/docker.sock"
	not_allowed desktop "$L/.X11-unix/X9"
	not_allowed 'belongs to the system' /run/user/7/bus
	not_allowed 'runs commands' "$L/tmux-7/default"
	not_allowed "root's" "$L/roots"
	ln -s plain "$L/link"
	not_allowed 'your keys' "SSH_AUTH_SOCK=$L/link" "$L/plain"
	not_allowed desktop "DBUS_SESSION_BUS_ADDRESS=unix:path=$L/plain,guid=1" "$L/link"
	not_allowed container "DOCKER_HOST=unix://$L/plain" "$L/plain"
	run -125 safe --dry-run --ro-allow "$L/plain"
	[[ $output == *'use --allow'* ]]
	safe --dry-run --allow "$L/plain" | grep "special *$L/plain"
	ln "$L/plain" "$L/second"
	not_allowed 'another name' "$L/second"
}
