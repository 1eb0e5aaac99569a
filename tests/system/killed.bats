#!/usr/bin/env bats
# kill -9 at seeded points: no file is lost, no secret opens, the next run completes.
# With handback-killed.bats and install-killed.bats, these make over 200 points.

load helpers
load access
load faults
load scenes

setup_file() {
	use_small_disk
	install_runner
	alice sync-deny-paths --remove
}
setup() { secret_project; }
teardown() { alice claude-safe-grant-access --revoke --all; }

@test "a grant, at 35 points" { killed grant 35; }
@test "a revoke, at 30 points" { killed revoke 30; }
@test "a sync, at 16 points" { killed sync 16; }
@test "taking a sync back, at 9 points" { killed unsync 9; }
