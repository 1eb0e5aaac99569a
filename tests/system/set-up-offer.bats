#!/usr/bin/env bats
# The first claude-safe offers the set-up, and removing the programs names what is left.
# shellcheck disable=SC2016

load helpers
load setup

setup_file() { make_project "$P"; }
setup() { USER_ENV+=("PATH=$QUICK_TOOLS:/usr/local/bin:/usr/bin:/bin" ANTHROPIC_API_KEY=dummy); }
teardown() { stop_terminal; }

warn_of_set_ups() { /usr/local/libexec/claude-safe/warn-of-set-ups "$1"; }

@test "with no terminal, the launcher only names the installer" {
	run -125 safe --bash true
	[[ $output == *"run claude-safe-install"* && $output != *"will:"* ]]
}

@test "a dry run and --no-account make no offer, and a no changes nothing" {
	start_terminal "$P"
	type_line 'claude-safe --dry-run; claude-safe --no-account --bash "id -un" | sed s/^/as-/'
	wait_for_text as-alice
	run ! screen_has 'will:'
	remember_host
	type_line 'claude-safe; echo ended-$?'
	wait_for_text 'Go ahead?'
	type_line n
	wait_for_text ended-125
	host_is_as_before
}

@test "a yes leads to the session, and the plan stays out of its output" {
	start_terminal "$P"
	type_line 'claude-safe --bash "id -un" >~/output; echo ended-$?'
	wait_for_text 'Go ahead?'
	screen_has 'create the account claude-runner'
	press Enter
	wait_for_text 'let Claude trust'
	press Enter
	wait_for_text ended-0
	[[ $(</home/alice/output) == claude-runner ]]
}

@test "a set-up is named until it is undone, even if its person is deleted" {
	install_runner
	run -0 warn_of_set_ups /var
	[[ $output == *"account claude-runner,"*"zz-claude-safe-$(id -u alice)"*"uninstall as alice." ]]
	install -D /var/lib/claude-safe/*.json /mnt/lib/claude-safe/54321.json
	run -0 warn_of_set_ups /mnt
	[[ $output == *"deleted user 54321"*"/mnt/lib/claude-safe/54321.json." ]]
	uninstall_runner
	run -0 warn_of_set_ups /var
	[[ -z $output ]]
}
