#!/usr/bin/env bats
# The runner's ids, and the ranges in /etc/subuid and /etc/subgid.

load helpers
load setup

setup_file() {
	use_empty_claude
	make_project "$P"
	cp /etc/sub{u,g}id /mnt
}

teardown() {
	stop_terminal
	uninstall_runner
	cp /mnt/sub{u,g}id /etc
	[ ! -e /mnt/newuidmap ] || mv /mnt/newuidmap /usr/bin
	rm -f /usr/local/bin/apt-get
}

# ranges LINE...: all that both files hold.
ranges() { printf '%s\n' "$@" | tee /etc/subuid >/etc/subgid; }
ranges_are() { [[ $(xargs </etc/subuid) == "$*" && $(xargs </etc/subgid) == "$*" ]]; }
runner_is() { [[ $(id -u claude-runner):$(id -g claude-runner) == "$1" ]]; }
has_system_id() { (($(id -u claude-runner) < 1000 && $(id -g claude-runner) < 1000)); }

# owner_after_session: of a file that it made.
owner_after_session() {
	grant . >&2
	session 'rm -f made; touch made' >&2
	stat -c %U "$P/made"
}

@test "the runner gets the last id of your range, and no container's mapping moves" {
	ranges alice:100000:65536 bob:165536:65536
	before=$(podman_mapping)
	[[ $before == *' 100000 '* ]]
	run -0 install_runner
	[[ $output != *"useradd warning"* ]]
	runner_is 165535:165535
	ranges_are alice:100000:65536 bob:165536:65536
	[[ $(podman_mapping) == "$before" ]]
	useradd next
	grep -x next:231072:65536 /etc/subuid
	userdel next
}

@test "the highest range counts, in any order, by name or by uid" {
	ranges "$(id -u alice):400000:10" alice:100000:65536 alice2:500000:10 alice:600000:0 nonsense
	install_runner
	runner_is 400009:400009
	[[ $(owner_after_session) == alice ]]
}

@test "an id that an account has, or that another can map, is passed over" {
	ranges alice:100000:65536 bob:165535:65536
	groupadd --gid 165534 taken
	install_runner
	groupdel taken
	runner_is 165534:165533
}

@test "without a range you get one above all others, which uninstall takes back" {
	ranges bob:300000:65536 root:200000:10
	remember_host
	install_runner
	ranges_are bob:300000:65536 root:200000:10 alice:365536:65536
	runner_is 431071:431071
	uninstall_runner
	host_is_as_before
}

@test "only the kind of range that you lack is added, and only that is taken back" {
	ranges alice:100000:65536
	echo bob:100000:65536 >/etc/subgid
	remember_host
	install_runner
	runner_is 165535:231071
	uninstall_runner
	host_is_as_before
}

@test "the runner's own range never holds your id" {
	useradd -m --uid 240000 --no-log-init -K SUB_UID_COUNT=0 -K SUB_GID_COUNT=0 dave
	ranges dave:100000:65536 bob:165536:65536
	SUDO_UID=240000 claude-safe-install --yes </dev/null
	SUDO_UID=240000 claude-safe-install --yes --environments </dev/null
	grep -x claude-runner:296608:65536 /etc/subuid
	SUDO_UID=240000 claude-safe-uninstall --yes </dev/null
	ranges_are dave:100000:65536 bob:165536:65536
	userdel -r dave
}

@test "a host without subordinate ids works, with a system id" {
	rm /etc/sub{u,g}id
	run -0 install_runner
	[[ $output == *"stay the runner's"* ]]
	has_system_id
	[[ $(owner_after_session) == claude-runner ]]
	you 'echo edited >made'
	[[ $(install_runner) == *"set up already"* ]]
	uninstall_runner
	[[ $(stat -c %U "$P/made") == alice && ! -e /etc/subuid ]]
}

@test "a host whose ids have run out works, with a system id" {
	ranges bob:4294900000:65536
	run -0 install_runner
	[[ $output == *"no room"* ]]
	has_system_id
	ranges_are bob:4294900000:65536
}

@test "without newuidmap the runner has a system id, and is moved once it is there" {
	mv /usr/bin/newuidmap /mnt
	ln -s /bin/false /usr/local/bin/apt-get
	install_runner
	has_system_id
	[[ $(owner_after_session) == claude-runner ]]
	mv /mnt/newuidmap /usr/bin
	install_runner
	runner_is "$(last_id /etc/subuid):$(last_id /etc/subgid)"
	[[ $(stat -c %U "$P/made") == alice && $(owner_after_session) == alice ]]
}

@test "if you decline a range, the runner has a system id" {
	ranges bob:100000:65536
	start_terminal
	type_line 'ANTHROPIC_API_KEY=dummy claude-safe-install; echo ended-$?'
	wait_for_text 'Go ahead?'
	type_line c
	for question in 'Let sessions reach' 'Add the deny list'; do
		wait_for_text "$question"
		press Enter
	done
	wait_for_text 'Give alice 65536 subordinate ids'
	type_line n
	wait_for_text ended-0
	has_system_id
	ranges_are bob:100000:65536
}

@test "root needs no range" {
	install_runner root
	has_system_id
	cmp /etc/subuid /mnt/subuid
	uninstall_runner root
}
