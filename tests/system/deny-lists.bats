#!/usr/bin/env bats
# Finding and reading the system's list, yours and the project's.
# shellcheck disable=SC2016,SC2088

load helpers
load sync

setup() { fresh_home; }

@test "a bad line is named, and nothing is written" {
	alice touch p/x
	for line in $'caf\xe9' bash: '$OTHER/x' ../x '{a,b}' /x 'include: missing'; do
		list good "$line"
		fails_saying "$LIST:2: " sync-deny-paths
		fails_saying "$LIST:2: " sync-aiignore --conf "$LIST"
	done
	[[ ! -e $SETTINGS && ! -e $P/.aiignore ]]
	list ./x //x /y
	alice_in "$P" sync-deny-paths
	[[ $(deny_rules) == 'Read(./x) Read(//x) Read(//y)' ]]
}

@test "your exception does not cancel the system's rule" {
	mkdir /etc/claude-safe
	echo '*.a' >/etc/claude-safe/deny-paths.conf
	list '*.a' '!x.a'
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(!**/x.a) Read(**/*.a)' ]]
}

@test "the shipped rules are synced beneath your list or --conf, less those that you negate" {
	list '!~/.aws' '!*.tfvars'
	for conf in '' "$LIST"; do
		alice sync-deny-paths ${conf:+--conf "$conf"}
		has_rule 'Read(//home/alice/.azure)'
		run ! has_rule 'Read(//home/alice/.aws)'
		run ! has_rule 'Read(**/*.tfvars)'
	done
}

@test "an old copy, read-only and behind a link, syncs as the shipped list less what you deleted" {
	alice sync-deny-paths
	expected=$(jq -c '.permissions.deny - ["Read(**/*.tfstate)"] | sort' "$SETTINGS")
	put_lines /home/alice/dotfiles/list "$(grep -Fvx '*.tfstate' "$BATS_TEST_DIRNAME/../../data/deny-paths-0.2.0.conf")"
	alice sh -c "chmod 444 dotfiles/list; mkdir -p ${LIST%/*}; ln -s ~/dotfiles/list $LIST"
	alice sync-deny-paths
	[[ $(jq -c '.permissions.deny | sort' "$SETTINGS") == "$expected" ]]
}

@test "includes are relative to their list, and may form a loop" {
	list a 'include: more/b.conf'
	put_lines "${LIST%/*}/more/b.conf" b 'include: ../deny-paths.conf' 'include: ~/p/c.conf'
	put_lines "$P/c.conf" c
	alice sync-deny-paths
	[[ $(deny_rules) == 'Read(**/a) Read(**/b) Read(**/c)' ]]
}

@test "a list behind a broken link is an error, not the shipped one" {
	alice mkdir -p "${LIST%/*}"
	alice ln -s gone "$LIST"
	fails_saying "cannot read $LIST" sync-deny-paths
}

@test "a project's list reaches nothing outside the project" {
	put_lines /home/alice/dotfiles/outside private-text
	put_lines "$P/sub/inside" inside-rule
	alice ln -s ../dotfiles p/link
	for target in ../dotfiles/outside '~/dotfiles/outside' /home/alice/dotfiles/outside \
		link/outside https://team.test/list; do
		put_lines "$P/deny-paths.conf" "include: $target"
		fails_saying "deny-paths.conf:1: " sync-aiignore
	done
	put_lines "$P/deny-paths.conf" 'include: ./sub/inside'
	alice_in "$P" sync-aiignore
	grep -x inside-rule "$P/.aiignore"
	alice ln -sf ../dotfiles/outside p/deny-paths.conf
	fails_saying 'through a link' sync-aiignore
}

@test "a project's list that is a FIFO, huge or all wildcards is refused" {
	alice mkfifo p/deny-paths.conf
	fails_saying 'not a regular file' sync-aiignore
	rm "$P/deny-paths.conf"
	alice truncate -s 10G p/deny-paths.conf
	fails_saying 'larger than 1 MiB' sync-aiignore
	put_lines "$P/deny-paths.conf" '*'{1..1001}'*'
	fails_saying 'deny-paths.conf:1001: ' sync-aiignore
}
