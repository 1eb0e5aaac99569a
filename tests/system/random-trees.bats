#!/usr/bin/env bats
# A grant of a random tree changes nobody else's rights, and revoke restores it exactly.

load helpers
load access

TREE=$BATS_TEST_DIRNAME/../random_tree.py

setup_file() {
	install_runner
	useradd -G alice mate
	useradd -G alice,bob both
}

rights() { python3 "$TREE" rights "$P" alice bob mate both nobody; }
exactly() { snapshot "$P" && find "$P" -printf '%p %i %n %s %T@ %l\n' | LC_ALL=C sort; }

@test "twelve trees, with and without --read-only and a session" {
	local seed before others

	for ((seed = ${SEED:-1}; seed < ${SEED:-1} + 12; seed++)); do
		echo "--- seed $seed"
		P=/home/alice/tree$seed
		alice python3 "$TREE" make "$P" "$seed"
		before=$(exactly) others=$(rights)
		if ((seed % 3 == 0)); then grant --read-only .; else grant .; fi
		as_runner ls "$P" >/dev/null
		((seed % 3 != 1)) || session true
		diff -a <(echo "$others") <(rights)
		grant --revoke .
		diff -a <(echo "$before") <(exactly)
	done
}
