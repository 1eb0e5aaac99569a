#!/usr/bin/env bats
# kill -9 at seeded points: no file is lost, no secret opens, the next run completes.
# install-killed.bats has the points of install and uninstall.

load helpers
load access
load faults
load scenes

setup_file() {
	install_runner
	alice sync-deny-paths --remove
}
setup() { secret_project; }
teardown() { alice claude-safe-grant-access --revoke --all; }

@test "a grant, at 35 points" { killed grant 35; }
@test "a revoke, at 30 points" { killed revoke 30; }
@test "a sync, at 16 points" { killed sync 16; }
@test "taking a sync back, at 9 points" { killed unsync 9; }

@test "a hand-back, at 80 points" {
	grant .
	killed handback 80
}
