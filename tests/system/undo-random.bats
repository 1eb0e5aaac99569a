#!/usr/bin/env bats
# Whatever a session does at random, an undo gives the same tree back.

load undo

# ten_rounds SEED [OPTION...]: in a new project. Set SEED to start with the one that failed.
ten_rounds() {
	local round log=$BATS_TEST_TMPDIR/log

	P=/home/alice/tree$BATS_TEST_NUMBER.$1
	alice mkdir "$P"
	alice_in "$P" python3 "$DAMAGE" make "$1"
	remember_tree >/dev/null 2>&1
	for ((round = $1 * 10; round < $1 * 10 + 10; round++)); do
		if ! { session "${@:2}" "python3 -IS $DAMAGE wreck $round" && undo --yes &&
			tree_is_as_before && repository_is_sound; } >"$log" 2>&1; then
			echo "--- seed $1, round $round"
			cat -v "$log"
			return 1
		fi
	done
	[[ -z $(held_names) && $(</home/alice/diary) == DIARY ]]
	grant --revoke . >/dev/null 2>&1
}

@test "200 times" {
	for ((seed = ${SEED:-1}; seed < ${SEED:-1} + 20; seed++)); do ten_rounds "$seed"; done
}

@test "ten times with no account" { ten_rounds "${SEED:-21}" --no-account; }
@test "ten times with no view" { ten_rounds "${SEED:-22}" --no-confine; }
