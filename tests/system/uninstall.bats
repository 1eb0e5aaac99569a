#!/usr/bin/env bats
# claude-safe-uninstall leaves no trace, and loses nothing of yours.

load helpers
load setup

setup() {
	make_project /home/alice/p
	remember_host
	install_runner
	uid=$(id -u claude-runner) gid=$(id -g claude-runner)
}

teardown() {
	stop_terminal
	uninstall_runner
	rm -rf /home/alice/{p,claude-safe-history*,.claude,.config}
}

as_runner() { alice sudo -n -u claude-runner sh -ec "$1"; }

nothing_names_the_runner() {
	local places=(/etc /home /tmp /var/tmp /var/lib /dev/shm)

	[[ -z $(find "${places[@]}" -xdev -uid "$uid" -o -gid "$gid") ]] &&
		! getfacl -RPspn /home /tmp | grep -E "user:$uid:|group:$gid:"
}

@test "install, grant, work, uninstall: only the work is left, and it is yours" {
	alice claude-safe-grant-access p
	alice_in /home/alice/p claude-safe-allow --save --undo-max-sessions 9
	start_mock "$(call Bash command 'mkdir -m 700 made; echo work >made/file; id -un')"
	alice_in /home/alice/p claude-safe "${CLAUDE_GO[@]}"
	[[ $(call_result 0) == claude-runner ]]
	stop_mock
	as_runner 'umask 077; echo late >p/made-outside; touch /tmp/x /var/tmp/x /dev/shm/x
		setsid sleep 999 </dev/null >/dev/null 2>&1 &'
	eventually pgrep -u "$uid" sleep
	uninstall_runner
	run ! pgrep -u "$uid" --runstates R,S,D
	nothing_names_the_runner
	[[ ! -e /home/alice/.config/claude-safe ]]
	[[ $(alice cat p/made/file p/made-outside | xargs) == 'work late' ]]
	alice rm -r p/made p/made-outside
	host_is_as_before
	run -0 uninstall_runner
	[[ $output == *"nothing to undo"* ]]
}

@test "--dry-run changes nothing" {
	alice claude-safe-grant-access p
	remember_host
	run -0 alice claude-safe-uninstall --dry-run --yes
	[[ $output == *"delete the account claude-runner"* ]]
	host_is_as_before
}

@test "it is refused while a session runs, and names the session" {
	alice claude-safe-grant-access p
	start_terminal /home/alice/p
	type_line "claude-safe --bash 'echo in-\$USER; read line'; echo ended-\$?"
	wait_for_text in-claude-runner
	run -1 uninstall_runner
	[[ $output == *"pid $(pgrep -u alice -ox claude-safe) in /home/alice/p"* ]]
	press Enter
	wait_for_text ended-0
	uninstall_runner
	run ! id claude-runner
}

@test "the account stays if a grant cannot be taken back" {
	alice claude-safe-grant-access p
	mount --bind -o ro /home/alice/p /home/alice/p
	run uninstall_runner
	umount /home/alice/p
	[[ $status == 1 ]]
	id claude-runner
	uninstall_runner
	host_is_as_before
}

@test "it asks before it deletes history, and what it keeps is yours" {
	as_runner 'cd; mkdir old; echo talk >old/log; setfacl -m u:claude-runner:r old/log; chmod 0 old'
	alice mkdir claude-safe-history
	start_terminal
	type_line claude-safe-uninstall
	wait_for_text 'Go ahead?'
	type_line y
	wait_for_text "Delete Claude's history"
	press Enter
	wait_for_text Done.
	[[ $(</home/alice/claude-safe-history-2/old/log) == talk ]]
	[[ $(stat -c '%U %a' /home/alice/claude-safe-history-2) == 'alice 700' ]]
	[[ -z $(ls /home/alice/claude-safe-history) ]]
	nothing_names_the_runner
}

@test "the runner's work in a folder of yours under /tmp is not deleted" {
	alice mkdir -m 777 /tmp/yours
	as_runner 'echo work >/tmp/yours/file; ln -s /home/alice/p /tmp/link'
	uninstall_runner
	[[ $(stat -c %U /tmp/yours/file) == alice && -f /home/alice/p/README && ! -L /tmp/link ]]
	rm -r /tmp/yours
}

@test "a deny list and settings that you edited stay" {
	alice sh -ec 'echo /srv/mine >>.config/claude-safe/deny-paths.conf
		jq ".model = \"mine\"" .claude/settings.json >new; mv new .claude/settings.json'
	jq -e '.permissions.deny | length > 0' /home/alice/.claude/settings.json
	uninstall_runner
	grep -x /srv/mine /home/alice/.config/claude-safe/deny-paths.conf
	[[ $(jq -c . /home/alice/.claude/settings.json) == '{"model":"mine"}' ]]
}

@test "the history of --no-account goes too, unless it is kept" {
	local store=/home/bob/.local/share/claude-safe

	make_project /home/bob/p bob
	bob_in /home/bob/p claude-safe --no-account --bash 'mkdir ~/d; touch ~/d/talk; chmod a-w ~/d'
	bob claude-safe-uninstall --yes --keep-history
	[[ -n $(find $store -name talk) ]]
	bob claude-safe-uninstall --yes
	[[ ! -e $store ]]
	uninstall_runner
}
