#!/usr/bin/env bats
# A host that the real 0.2.0 set up and used is upgraded, and uninstalled.
# shellcheck disable=SC2016

load helpers
load access
load setup
load environments

OLD=$BATS_TEST_DIRNAME/../../build-tests/0.2.0
RUNNER_HOME=/var/lib/claude-runner
SEED=${SEED:-1} ROUNDS=5
# An upgrade makes at least this many changes, as killed_after counts them.
CHANGES=35

setup_file() {
	tar -Pcf /mnt/new.tar /usr/local/bin/{claude-safe*,sync-*} /usr/local/{libexec,share}/claude-safe
	use_empty_claude
	use_killing_sudo
	make_tiny
	cp /etc/sub{u,g}id /mnt
	make_project "$P"
	# Our entry widens this mask, so the original has to be kept.
	you 'echo secret >private; touch shared moved; setfacl -m u:bob:rw,m::r shared'
	make_project /home/bob/p bob
}

setup() { remember_host; }

teardown() {
	close_session
	cp /mnt/sub{u,g}id /etc
}

old_programs() { cp -rT "$OLD" /; }
new_programs() { tar -Pxf /mnt/new.tar; }

use_old_release() {
	old_programs
	install_runner
	OLD_UID=$(id -u claude-runner) OLD_GID=$(id -g claude-runner)
	grant .
	alice_in "$P" claude-safe-restrict-access private
	session 'echo notes >~/notes; echo login >"$CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json"'
	as_runner sh -ec 'echo work | tee p/left >p/strayed; touch /tmp/runners; cd; touch setid; chmod 6755 setid'
	you 'mv moved strayed ..'
	new_programs
}

nothing_names_the_old_ids() {
	local places=(/home /tmp /var/lib/claude*)

	[[ -z $(find "${places[@]}" -uid "$OLD_UID" -o -gid "$OLD_GID") ]] &&
		! getfacl -RPspn /home | grep -E "user:$OLD_UID:|group:$OLD_GID:"
}

old_ids_are_taken() { getent passwd "$OLD_UID" && getent group "$OLD_GID"; }

is_upgraded() {
	[[ $(id -u claude-runner) == "$(last_id /etc/subuid)" ]]
	[[ $(id -G claude-runner) == "$(last_id /etc/subgid)" ]]
	[[ $(passwd -S "$(id -un "$OLD_UID")") == "claude-runner-old-$(id -u alice) L "* ]]
	[[ $(id -G "$OLD_UID") == "$OLD_GID" ]]
	nothing_names_the_old_ids
	[[ $(stat -c '%U:%G %a' "$RUNNER_HOME/setid") == 'claude-runner:claude-runner 6755' ]]
	[[ $(stat -c %U /tmp/runners "$P/left" | xargs) == 'claude-runner alice' ]]
	[[ $(alice claude-safe-install --dry-run) == *"set up already"* ]]
	still_works
}

still_works() {
	run -0 session 'cat README ~/notes; touch new'
	[[ $output == *$'hello\nnotes'* && $output != *upgrade* ]]
	covered session private
	[[ $(as_runner cat "$RUNNER_HOME/login/.credentials.json") == login ]]
	[[ $(getfacl -Rp "$P") != *default:* ]]
	you 'rm new'
}

leaves_no_trace() {
	uninstall_runner
	[[ $(stat -c %U "$P"/{left,../strayed} | xargs) == 'alice alice' ]]
	you 'rm left ../strayed; mv ../moved .'
	host_is_as_before
}

@test "grants, restrictions, the login and project homes are kept, and containers' mappings too" {
	use_old_release
	before=$(podman_mapping)
	install_runner
	is_upgraded
	[[ $(podman_mapping) == "$before" ]]
	leaves_no_trace
}

@test "an environment keeps its owners and modes, for someone who had no range" {
	sed -i /^alice:/d /etc/sub{u,g}id
	remember_host
	cp -a /srv/tiny /mnt/tiny
	install -m 4755 /dev/null /mnt/tiny/bin/su
	install -m 2755 -g 42 /dev/null /mnt/tiny/bin/chage
	install -m 6750 -o 7 /dev/null /mnt/tiny/bin/lpr
	install -m 644 /dev/null /mnt/outside
	ln -s /mnt/outside /mnt/tiny/bin/link
	tar -C /mnt/tiny -cf /mnt/tiny.tar .
	use_old_release
	old_programs
	envs create tiny --from /mnt/tiny.tar --yes
	new_programs
	chown "$OLD_UID" /mnt/outside
	owners() { find "$SHELF/tiny/" -printf '%P %m %u:%g\n' | sort; }
	before=$(owners)
	[[ $before == *'root/bin/chage 2755 claude-runner:'[0-9]* ]]
	install_runner
	is_upgraded
	[[ $(owners) == "$before" && $(stat -c %u /mnt/outside) == "$OLD_UID" ]]
	in_root tiny 'echo saved >/etc/mark'
	[[ $(session --env tiny 'echo "$(</etc/mark)"') == saved ]]
	leaves_no_trace
}

@test "the list that 0.2.0 seeded gets new rules at once, and is still removed as unedited" {
	use_old_release
	cmp /home/alice/.config/claude-safe/deny-paths.conf "$BATS_TEST_DIRNAME/../../data/deny-paths-0.2.0.conf"
	you 'mkdir tests; touch tests/{a.tfvars,a.key}'
	run -0 session 'rm tests/a.key; ! rm tests/a.tfvars'
	covered session tests/a.tfvars
	you 'rm -r tests'
	install_runner
	leaves_no_trace
}

@test "until then a launch names the installer, which waits for sessions to end" {
	use_old_release
	open_session
	grep 'needs an upgrade; run claude-safe-install' "$SAID"
	run -1 install_runner
	[[ $output == *"a session is running"* && $(id -u claude-runner) == "$OLD_UID" ]]
	session true
	close_session
	install_runner
	is_upgraded
	leaves_no_trace
}

@test "a host that cannot move the runner is upgraded all the same" {
	use_old_release
	rm /etc/sub{u,g}id
	install_runner
	[[ $(id -u claude-runner) == "$OLD_UID" && $(getent passwd) != *runner-old* ]]
	still_works
	cp /mnt/sub{u,g}id /etc
	leaves_no_trace
}

@test "a guarded file that the old runner left does not become yours" {
	use_old_release
	old_programs
	as_runner sh -c 'echo planted >p/.envrc'
	new_programs
	install_runner
	run ! you 'cat .envrc'
	[[ $(stat -c %U "$P/left") == alice ]]
	you 'rm .envrc*'
	leaves_no_trace
}

@test "a grant that cannot be written leaves the warning, until a later run finishes" {
	use_old_release
	mount --bind -o ro "$P" "$P"
	run install_runner
	umount "$P"
	[[ $status == 0 && $output == *"needs an upgrade"* ]]
	[[ $(safe --no-project --bash true 2>&1) == *"needs an upgrade"* ]]
	install_runner
	is_upgraded
	leaves_no_trace
}

@test "uninstall needs no upgrade" {
	use_old_release
	leaves_no_trace
}

@test "an administrator uninstalls for someone who may not sudo" {
	old_programs
	SUDO_UID=$(id -u bob) claude-safe-install --yes </dev/null
	bob claude-safe-grant-access p
	bob sudo -n -u claude-runner touch p/left
	new_programs
	SUDO_UID=$(id -u bob) claude-safe-uninstall --yes </dev/null
	[[ $(stat -c %U /home/bob/p/left) == bob ]]
	rm /home/bob/p/left
	host_is_as_before
}

@test "an upgrade that is killed again and again never frees the old ids, and completes" {
	use_old_release
	for ((n = 1; ; n++)); do
		killed_after "$n" install_runner || break
		old_ids_are_taken
	done
	is_upgraded
	leaves_no_trace
}

@test "an upgrade that is killed once is completed, or uninstalled" {
	RANDOM=$SEED
	for ((round = 0; round < ROUNDS; round++)); do
		use_old_release
		killed_after $((round * CHANGES / ROUNDS + RANDOM % (CHANGES / ROUNDS) + 1)) install_runner
		if ((RANDOM % 2 == 0)); then
			install_runner
			is_upgraded
		fi
		leaves_no_trace
	done
}
