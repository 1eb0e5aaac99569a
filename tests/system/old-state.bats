#!/usr/bin/env bats
# The single state files in tests/state/1 are still understood. Never edit them.

load helpers
load access

SAMPLES=$BATS_TEST_DIRNAME/../state/1
STATE=/home/alice/.local/state/claude-safe

inode() { stat -c %i "/home/alice/$1"; }

setup_file() {
	install_runner
	make_project "$P"
	you 'touch .env private; git add .; git commit -qm More; git worktree add -q ../tree
		git update-index --skip-worktree .env; mkdir ../lent'
	alice cp -r --no-preserve=mode "$SAMPLES/." "$STATE"
	mv "$STATE"/setup*.json /run
	cat /run/setup.json >"/var/lib/claude-safe/$(id -u alice).json"
	alice sed -i "s/11416221/$(inode p)/; s/11416222/$(inode p/.git)/
		s/11416280/$(inode tree)/; s/11416279/$(inode lent)/" "$STATE/access.json"
}

@test "grants and denials" {
	run -0 alice claude-safe-access-status
	[[ $output == *"$P "* && $output == *"/home/alice/tree "* && $output == *private* ]]
}

@test "a live session" {
	run -1 alice flock "$STATE"/sessions/* claude-safe-grant-access --revoke p
	[[ $output == *"pid 236 in $P"* ]]
}

@test "a worktree's repository" {
	[[ $(alice claude-safe-grant-access --revoke --dry-run tree) == *"$P/.git"* ]]
}

@test "marks in git's index, and a restriction" {
	[[ $(you 'git ls-files -t') == *'S .env'* ]]
	session 'cat README'
	covered session private
	[[ $(you 'git ls-files -t') == *'H .env'* ]]
}

@test "the answers on trust, and on copying a conversation" {
	you 'mkdir -p ~/.claude/projects/-home-alice-p
		echo {} >~/.claude/projects/-home-alice-p/928ab726-c462-4a25-8966-6447692061ff.jsonl'
	safe --continue -v
	session 'grep hasTrustDialogAccepted ~/.claude.json; cat ~/.claude/projects/*/928ab726-*'
}

@test "the log" {
	[[ $(alice claude-safe-log) == *refused.example.test:443* ]]
}

@test "the copy of a team list" {
	you 'touch team-secret; echo "include: https://lists.example.test/deny" >>~/.config/claude-safe/deny-paths.conf'
	session 'cat README'
	covered session team-secret
}

@test "what was synced" {
	echo '{"model": "mine", "permissions": {"deny": ["Read(**/ours)"]}}' >/home/alice/.claude/settings.json
	alice sync-deny-paths --remove
	[[ $(</home/alice/.claude/settings.json) == '{"model":"mine"}' ]]
}

@test "the links in a project's home" {
	home=/var/lib/claude-runner/projects/01f8f1ae4c7d532d
	session 'ln -s /home/alice/lent ~/.lent; ln -s /home/alice/lent ~/.own'
	install -o claude-runner "$SAMPLES/runner/${home##*/}.links" "$home.links"
	session 'test ! -L ~/.lent -a -L ~/.own'
}

# The links are made here, since `make dist` would follow them.
@test "what is held, what was accepted, and a session's answers" {
	P=/home/alice/kept
	make_project "$P"
	you 'echo theirs >.mcp.json'
	chown claude-runner: "$P/.mcp.json"
	alice_in "$STATE"/guards/984056d26f00706f/d0de7d336e367cfa \
		sh -c "ln -s *.f current; ln -s $P/.mcp.json path"
	grant .
	session 'grep -F "Bash(make)" ~/.claude/settings.json'
	review --reject .mcp.json
	review --accept
	[[ $(you 'cat .mcp.json; readlink .exrc; git config alias.st' | xargs) == 'mine README status' ]]
}

@test "a stand-in that a session has edited" {
	install -o claude-runner -Dm 600 -t /var/lib/claude-runner/stand-ins "$SAMPLES"/runner/stand-ins/*
	you 'echo KEY=real >dev.env'
	session 'grep KEY=dev dev.env'
}

@test "an environment" {
	shelf=/var/lib/claude-runner/environments
	as_runner mkdir -p "$shelf/.0123456789ab/root"
	as_runner ln -s .0123456789ab "$shelf/old"
	install -m 644 "$SAMPLES/runner/about.json" "$shelf/old"
	[[ $(alice claude-safe-env list) == *'old '*' 2 MB  2026-12-31  /srv/tiny.tar' ]]
}

@test "the ids of a former runner" {
	record=/var/lib/claude-safe/$(id -u alice).json
	cat "$SAMPLES/setup-upgraded.json" >"$record"
	you 'touch old; setfacl -m u:450:rw old'
	run -0 session 'cat old'
	[[ $output != *upgrade* && $(getfacl -n "$P/old") != *:450:* ]]
	[[ $(alice claude-safe-uninstall --dry-run) == *claude-runner-old-*"take back the subordinate ids"* ]]
	cat /run/setup.json >"$record"
}

@test "a project's saves" {
	alice mkdir -p kept
	alice_in /home/alice/kept claude-safe-undo --yes
	[[ $(<'/home/alice/kept/my\notes') == kept && $(readlink /home/alice/kept/link) == elsewhere ]]
}

@test "what set-up changed" {
	jq -j .steps.hosts.seeded /run/setup.json >/home/alice/.config/claude-safe/config
	alice claude-safe-uninstall --yes
	run ! id claude-runner
	[[ ! -e /var/lib/claude-safe && ! -e /home/alice/.local ]]
	[[ $(ls /home/alice/.config/claude-safe) == deny-paths.conf ]]
}
