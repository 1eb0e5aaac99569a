#!/usr/bin/env bats
# On a full disk no file is lost and no secret opens. With room, the next run completes.

load helpers
load access
load setup
load faults
load scenes

setup_file() {
	use_small_disk
	use_empty_claude
}
teardown() { uninstall_runner; }

install_before() { :; }
install_run() { "$1" ANTHROPIC_API_KEY=dummy claude-safe-install --yes; }
install_after() {
	visudo -qc
	install_runner
	alice claude-safe --no-project --bash true
	uninstall_runner
	host_is_as_before
}

uninstall_before() { install_runner && grant .; }
uninstall_run() { "$1" claude-safe-uninstall --yes; }
uninstall_after() {
	visudo -qc
	if as_runner true; then no_secret_opens; fi
	uninstall_runner
	host_is_as_before
	revoked_whole
}

@test "install and uninstall" {
	secret_project
	alice sudo true
	remember_host
	on_full_disk install
	on_full_disk uninstall
}

@test "grant and revoke" {
	install_runner
	secret_project
	on_full_disk grant
	on_full_disk revoke
	without_room_for_acls grant 5
	without_room_for_acls revoke 5
}

@test "hand-back" {
	install_runner
	secret_project
	grant .
	on_full_disk handback
	without_room_for_acls handback 5
}

@test "sync" {
	secret_project
	on_full_disk sync
	on_full_disk unsync
}
