#!/usr/bin/env bats
# kill -9 or a full disk while saving or restoring: nothing is lost, and the next run completes.
# shellcheck disable=SC2016

load undo
load faults

setup_file() {
	use_small_disk
	install_runner
}

HARM='rm -r notes dev.db src; echo theirs >README; mv app moved; mkdir out; seq 3000 >out/log
	echo theirs >.mcp.json; git commit -qam Work; git stash clear'

work() {
	unsaved_work
	you 'mkdir app; echo SECRET >app/.env; seq 9000 >src/big'
	remember_tree
}

no_secret_opens() {
	[[ $(as_runner sh -c 'echo ran; grep -rs SECRET "$0"' "$P") == ran ]]
}

# The saves at a launch and at its exit. Every other launch is the project's first.
save_before() {
	if ((ROUND++ % 2 == 0)); then rm -rf "$SAVES"; fi
	you "seq $ROUND 9000 >src/big"
	remember_tree
}
save_run() { "$1" claude-safe --bash "$HARM"; }
save_after() {
	eventually none_running -u alice,claude-runner --runstates R,S,D
	[[ ! -e $P/notes ]] || session "$HARM"
	undo --yes
	tree_is_as_before
}

restore_before() { session "$HARM"; }
restore_run() { "$1" claude-safe-undo --yes; }
restore_after() {
	no_secret_opens
	# If the fault came after the undo had ended, another would take it back.
	[[ $(undo --list | tail -n 1) == *'undo of'*added* ]] || undo --yes
	tree_is_as_before
	repository_is_sound
	undo --yes
	has README theirs
	has moved/.env SECRET
	is_held .mcp.json
	no_secret_opens
	undo --yes
}

@test "kill -9 while saving" {
	work
	killed save 15
}

@test "kill -9 while restoring" {
	work
	killed restore 15
}

@test "a session whose launcher and monitor were killed can be undone" {
	work
	open_session
	inside "$HARM"
	pkill -KILL -u alice -x claude-safe
	close_session
	eventually none_running -u claude-runner --runstates R,S,D
	undo --yes
	tree_is_as_before
	session true
	[[ ! -e $P/.git/config.session ]]
}

@test "a full disk while saving" {
	work
	on_full_disk save
}

@test "a full disk while restoring" {
	work
	on_full_disk restore
}

@test "a launch that cannot save says so, and starts only with --no-undo" {
	you 'head -c 2M /dev/urandom >data'
	ROOM=100 run -125 cramped claude-safe --bash 'touch ran'
	[[ $output == *'No space left'*--no-undo* && ! -e $P/ran ]]
	ROOM=100 cramped claude-safe --no-undo --bash 'touch ran'
	[[ -e $P/ran ]]
}

@test "a session that fills the disk can be undone once there is room" {
	work
	run session 'rm notes; echo theirs >README; cat /dev/zero >filler'
	you 'rm filler'
	undo --yes
	tree_is_as_before
}

@test "a saved copy that is gone is named, and the file at its path stays" {
	session 'echo theirs >README'
	grep -rlx hello "$SAVES" | xargs rm
	run ! undo --yes
	[[ $output == *README* ]]
	has README theirs
}
