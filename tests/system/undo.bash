# For the tests of undo: `load undo`.
# shellcheck disable=SC2016

load ../system/helpers
load ../system/access

DAMAGE=$BATS_TEST_DIRNAME/../random_damage.py
SAVES=/home/alice/.local/state/claude-safe/undo

setup_file() {
	install_runner
	alice sh -c 'echo DIARY >diary'
}

# Each test starts with no saves, so all that it finds there is its own.
setup() {
	rm -rf "$SAVES"
	new_project
	grant .
}

teardown() {
	close_session
	stop_mock
}

undo() { alice_in "$P" claude-safe-undo "$@" </dev/null; }
# The numbers in the list, on one line.
numbers() { undo --list | awk '$1 ~ /^[0-9]+$/ { print $1 }' | sort -n | xargs; }
is_saved() { grep -rqF "$1" "$SAVES"; }
has() { [[ $(<"$P/$1") == "$2" ]]; }
# says PATTERN: a line of $output matches.
says() { grep -Eq -- "$1" <<<"$output"; }
repository_is_sound() { you 'git fsck --full --no-dangling'; }

# Names, kinds, modes, owners, contents, what the runner may do, and what is staged.
tree_now() {
	env -C "$P" python3 -IS "$DAMAGE" show claude-runner
	[[ ! -f $P/.git/index ]] || alice_in "$P" git ls-files -sv 2>&1 || true
}

# A grant gives new files their ACLs, as the launch would.
remember_tree() { grant . && tree_now >"$BATS_TEST_TMPDIR/tree"; }
tree_is_as_before() { tree_now | diff -a "$BATS_TEST_TMPDIR/tree" -; }

# What git alone could not bring back: a stash, an edit, an untracked file and an ignored one.
unsaved_work() {
	you 'echo "*.db" >.gitignore; mkdir src; seq 9 >src/main.c
		git add -A; git commit -qm Start; git branch side; git tag v1
		echo stashed >>README; git stash -q; echo edited >>README
		echo untracked >notes; echo rows >dev.db'
}

# The pinned config and hooks cannot be removed.
# shellcheck disable=SC2034
WRECK='git reset -q --hard; git clean -qfdx; rm -rf .git/* 2>/dev/null || true'
