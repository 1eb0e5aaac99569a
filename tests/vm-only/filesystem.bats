#!/usr/bin/env bats
# The main job and undo, with the project and the state on a filesystem that has
# reflinks. tests/vm runs this on btrfs and on XFS.
# shellcheck disable=SC2016

load ../system/undo

# blocks FILE: where on the disk its contents lie.
blocks() {
	sync "$1"
	filefrag -v "$1" | awk -F: '$1 ~ /^ *[0-9]+$/ { print $3 }' | grep .
}

@test "Claude works without the secret, its files become yours, and undo takes all back" {
	unsaved_work
	you 'echo KEY=SECRET >.env; cat >work' <<<'set -e; id -un; cat .env; chmod +x notes
		echo x >.envrc; rm dev.db; git add src; git commit -qm Work; git stash clear'
	remember_tree
	start_mock "$(call Write file_path "$P/src/new.c" content 'int x;')" \
		"$(call Bash command 'sh work')"
	run -0 safe "${CLAUDE_GO[@]}"
	call_worked 0
	call_worked 1
	[[ $(call_result 1) == claude-runner* && $(<"$MOCK/results") != *SECRET* ]]
	refused as_runner cat "$P/.env"
	is_held .envrc
	[[ -x $P/notes && $(find "$P" ! -user alice) == "$P/.envrc" ]]
	undo --yes
	tree_is_as_before
	repository_is_sound
}

@test "a save and an undo share the file's blocks instead of copying them" {
	[[ $(stat -fc %T "$P" /home/alice/.local/state | sort -u) =~ ^(btrfs|xfs)$ ]]
	you 'head -c 1M /dev/urandom >data; cp --reflink=never data ../copy'
	before=$(blocks "$P/data")
	[[ $(blocks /home/alice/copy) != "$before" ]]
	session 'echo spoilt | dd of=data conv=notrunc status=none'
	[[ $(blocks "$P/data") != "$before" ]]
	undo --yes
	cmp "$P/data" /home/alice/copy
	[[ $(blocks "$P/data") == "$before" ]]
}
