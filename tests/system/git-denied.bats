#!/usr/bin/env bats
# Denied and guarded files do not get in git's way, nor git in theirs.
# shellcheck disable=SC2016

load git
load access

track_secret() {
	you 'echo old >.env; echo key >same.key; git add .; git commit -qm Secrets; echo edited >.env'
}

marks() { you 'git ls-files -t' | grep -c '^S' || true; }
marked() { [[ $(marks) == "$1" ]]; }

WORK='echo $RANDOM >>README; git add -A; git commit -qam one
	echo $RANDOM >>README; git commit -qam two
	echo lost >>README; git stash -q; git stash pop -q; git checkout -q .; git reset -q --hard
	test -z "$(git status --short)"; ! grep -s edited .env'

@test "untracked ones are left out, also one that you add meanwhile" {
	you 'mkdir "a [b]"; echo x >.env; echo x >"a [b]/k *.key"; echo x >.env.example'
	grant .
	hold one 'git add -A; git commit -qm all'
	you 'echo x >.env.local'
	eventually grep -rqF /.env.local "$(getent passwd claude-runner | cut -d: -f6)"
	release one
	[[ $(you 'git ls-files') == $'.env.example\nREADME' ]]
	[[ $(you 'git status --short') == *.env.local* ]]
}

@test "tracked ones keep your edit and their blob, behind any wall" {
	track_secret
	grant .
	for wall in "" --no-account --no-confine; do
		run -0 session ${wall:+"$wall"} "$WORK"
		[[ $output == *skip-worktree* && $output != *error* && $output != *warning* ]]
		[[ $(you 'cat .env; git show HEAD:.env; git status --short') == $'edited\nold\n M .env' ]]
		marked 0
	done
}

@test "so do those in a denied folder, in any kind of index" {
	rm -rf "$P/.git"
	you 'git init -q --object-format=sha256; mkdir -p private/deep; echo x >private/deep/f; echo ./private >deny-paths.conf'
	track_secret
	you 'git update-index --index-version 4; git update-index --skip-worktree same.key'
	grant .
	session "$WORK"
	[[ $(you 'git ls-files -t | grep ^S; git ls-files private') == $'S same.key\nprivate/deep/f' ]]
	you 'git fsck'
}

@test "the marks last until the last session ends" {
	track_secret
	grant .
	hold one "$WORK"
	session "$WORK"
	marked 2
	release one
	marked 0
}

@test "after a crash, the next session or a revoke takes the marks off" {
	track_secret
	grant .
	for next in 'claude-safe --bash -- -c true' 'claude-safe-grant-access --revoke .'; do
		hold "crash${#next}" true
		mapfile -t pids < <(pgrep -u alice -x claude-safe)
		kill -STOP "${pids[@]}"
		kill -KILL "${pids[@]}"
		eventually bash -c '! pgrep -u claude-runner'
		marked 2
		you "$next"
		marked 0
		[[ ! -e $P/.git/config.session ]]
	done
}

@test "a branch may have the name of a denied file" {
	you 'git branch fix/prod.tfvars; echo secret >prod.tfvars'
	grant .
	session 'git log --all && git rev-parse fix/prod.tfvars && ! grep secret prod.tfvars'
}

@test "grant says that history holds one, and runs nothing of the repository's" {
	run -0 grant .
	[[ $output != *history* ]]
	track_secret
	you 'git rm -qf .env same.key; git commit -qm Gone; git gc -q; git config core.fsmonitor "touch $PWD/ran"'
	run -0 grant .
	[[ $output == *"history holds .env and 1 more"* && ! -e $P/ran ]]
}

@test "grant says why git cannot read the history" {
	you 'git init -q empty'
	run -0 grant . empty
	[[ $output != *history* ]]
	you 'cd empty; git config core.repositoryformatversion 1; git config extensions.refstorage future'
	run -0 grant empty
	[[ $output == *"history could not be searched"*"git is too old"*"ref storage, future"* ]]
	you 'rm -rf .git/objects/??'
	run -0 grant .
	[[ $output == *"history could not be searched"*"git fsck"* ]]
}

@test "grant says that a partial clone lacks the history" {
	you 'echo 1 >second; git add second; git commit -qm Second; git config uploadpack.allowFilter true
		git clone -q --filter=tree:0 "file://$PWD" partial; git clone -q "file://$PWD" whole'
	run -0 grant whole
	[[ $output != *history* ]]
	run -0 grant partial
	[[ $output == *"partial clone, which lacks that history"* && $output != *fsck* ]]
}

@test "with no account, a branch switch names the guarded files that git could not change" {
	you 'echo 1 >.mcp.json; echo 1 >.exrc; echo 1 >.nvim.lua; git add .; git commit -qm one
		git checkout -qb other; echo 22 >.mcp.json; git rm -q .exrc; git commit -qam two; git checkout -q main'
	grant .
	run session --no-account 'git checkout -q other'
	[[ $output == *"could not update .mcp.json"*"git restore $P/.mcp.json"* ]]
	[[ $output == *"no longer tracks $P/.exrc"* && $output != *.nvim.lua* ]]
	[[ $(you 'cat .mcp.json .exrc; git restore .mcp.json; cat .mcp.json') == $'1\n1\n22' ]]
}

@test "so it does when the session has since committed your version" {
	you 'echo 1 >.mcp.json; git add .; git commit -qm one
		git checkout -qb other; echo 2 >.mcp.json; git commit -qam two; git checkout -q main'
	grant .
	run -0 session --no-account "$(declare -f monitor_has_looked)
		git checkout -q other || true; monitor_has_looked; git commit -qam three"
	[[ $output == *"could not update .mcp.json when the session changed branch"* ]]
}

@test "a guarded link that is taken out of a new worktree stays in its commits" {
	you 'ln -s one .mcp.json; git add .; git commit -qm one; ln -sf two .mcp.json'
	grant .
	run -0 session 'git worktree add -q tree; cd tree
		until git ls-files -t | grep -q ^S; do sleep 0.05; ((SECONDS < 20)); done
		echo x >new; git add -A; git commit -qm two'
	[[ $output == *"1 held"* && $(you 'git diff --name-status main tree --') == $'A\tnew' ]]
	[[ $(you 'git -C tree ls-files -t') != *'S '* ]]
}

@test "git works straight away in a new worktree with denied files" {
	you 'echo 1 | tee .envrc >.env.test; git add .; git commit -qm one'
	grant .
	session 'for n in 1 2 3 4 5; do git worktree add -q w$n
		git -C w$n add -A; git -C w$n diff --quiet HEAD; done
		until [ $(grep -c ^/.env.test ~/.config/git/ignore) = 6 ]; do sleep 0.05; ((SECONDS < 20)); done
		git -C w5 add -A; git -C w5 diff --quiet HEAD'
}
