#!/usr/bin/env bats
# A btrfs subvolume is a folder with a device number of its own, and with inode
# numbers that others have too. tests/vm runs this on btrfs.
# shellcheck disable=SC2016

load ../system/undo
load ../system/setup

setup() {
	P=/home/alice/p$BATS_TEST_NUMBER
	alice btrfs -q subvolume create "$P"
	make_project "$P"
	you 'btrfs -q subvolume create inner; echo rows >inner/data
		echo KEY=SECRET | tee .env >inner/.env'
	grant .
}

@test "a subvolume in a project is denied, handed back and undone like any folder" {
	remember_tree
	run -0 session 'cat .env inner/.env; echo more >>inner/data; echo new >inner/made'
	[[ $output != *SECRET* && -z $(find "$P" ! -user alice) ]]
	undo --yes
	tree_is_as_before
}

@test "a session can make reflinks, but no snapshot, which would copy what the stand-ins cover" {
	run -0 session --no-account 'cp --reflink=always inner/data copy
		btrfs subvolume snapshot . snapshot || true; cat snapshot/.env || true
		btrfs property set inner ro true || true; btrfs subvolume create own || true'
	[[ $output != *SECRET* && ! -e $P/snapshot && ! -e $P/own ]]
	you 'touch inner/data; btrfs subvolume snapshot . ../snapshot'
	rm -r /home/alice/snapshot
}

@test "the uninstaller clears the subvolumes in a project" {
	[[ $(getfacl -Rsp "$P/inner") == *claude-runner* ]]
	uninstall_runner
	[[ -z $(getfacl -Rsp /home/alice) ]]
}
