#!/usr/bin/env bats
# shellcheck disable=SC2016
# git works on guarded files as it does outside, and runs nothing of a session's as you.

load guards

# main has a teammate's change to one guarded file, and adds another.
behind_main() {
	you 'mkdir .vscode; echo old >.vscode/settings.json; git add .; git commit -qm Settings; git branch feature
		echo new >.vscode/settings.json; echo {} >.mcp.json; git add .; git commit -qm Teammate
		git switch -q feature; echo work >work; git add .; git commit -qm Work'
	grant .
}

@test "a rebase finishes, and the two files are held until you accept them" {
	behind_main
	session 'git rebase main; [ -z "$(git status --porcelain)" ]'
	[ "$(held_names)" = ".mcp.json .vscode/settings.json" ]
	review --accept
	[ "$(you 'git status --porcelain; cat .vscode/settings.json work' | xargs)" = "new work" ]
}

@test "so do a merge, and a stash of your uncommitted change" {
	behind_main
	you 'echo dirty >.vscode/settings.json'
	session 'git stash; git stash pop; grep dirty .vscode/settings.json; git stash; git merge --no-edit main'
	is_held .mcp.json .vscode/settings.json
}

@test "a commit after a switch holds only the edit" {
	behind_main
	session 'git switch main; echo edit >>README; git commit -qam Edit'
	[ "$(you 'git show --name-only --format= main')" = README ]
}

@test "a version that you once accepted, and a worktree or clone of yours, need no review" {
	behind_main
	open_session
	inside 'git switch main'
	held .vscode/settings.json
	inside 'git switch feature; git worktree add --detach tree; git clone . copy'
	eventually you 'cat {.,tree,copy}/.vscode/settings.json'
	eventually refused inside 'touch .vscode/settings.json'
	close_session
	[[ -z $(held_names) && -z $(find "$P" ! -user alice) ]]
	run -1 grep held "$SAID"
}

@test "a held hook is skipped by your git, and keeps its mode in later commits" {
	you 'git config core.hooksPath .githooks'
	grant .
	session "mkdir .githooks; $PLANT >.githooks/pre-commit; chmod +x .githooks/*; git add .; git commit -qm Hook"
	is_held .githooks/pre-commit
	you 'git commit -qm Mine --allow-empty'
	[ ! -e "$RAN" ]
	session 'echo >>README; git commit -qam Later'
	[ "$(you 'git show --name-only --format=')" = README ]
	is_held .githooks/pre-commit
	review --accept
	you 'git commit -qm Mine --allow-empty; [ -z "$(git status --porcelain)" ]'
	[ -e "$RAN" ]
}

@test "hooks are found through all of your git's configuration" {
	alice sh -c 'mkdir -p xdg/git; git config -f xdg/git/config core.hooksPath from-xdg'
	USER_ENV+=(XDG_CONFIG_HOME=/home/alice/xdg GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=from-env)
	you 'git config include.path ../shared; git config -f shared core.hooksPath ":(optional).githooks"
		git config hook.x.command "./lint.sh --fix src/"; git config filter.y.clean "sh tools/clean.sh"'
	grant .
	session 'mkdir -p from-xdg from-env .githooks tools src; ! echo >>shared
		echo x | tee {from-xdg,from-env,.githooks}/pre-commit lint.sh tools/{clean.sh,other} src/main.c'
	[ "$(held_names)" = ".githooks/pre-commit from-env/pre-commit from-xdg/pre-commit lint.sh tools/clean.sh" ]
}

@test "the script that a hook links to is guarded" {
	you 'touch check; ln -s ../../check .git/hooks/pre-push'
	start
	refused inside 'echo >>check'
	inside 'echo x >new; mv -f new check'
	held check
}

@test "a link on the way to the hooks is taken out, even if the monitor was not there" {
	you 'mkdir -p tools/hooks; git config core.hooksPath tools/hooks'
	grant .
	as_runner sh -c "cd $P; mkdir -p t3/hooks; $PLANT >t3/hooks/pre-commit
		chmod +x t3/hooks/*; mv tools t2; ln -s t3 tools"
	run -1 grant --revoke .
	your_git_runs_nothing
	review --reject
	grant --revoke .
}

@test "a commondir is held" {
	start
	inside "mkdir other; cp -rL .git/{config,objects,refs} other
		git config -f other/config core.fsmonitor 'touch $RAN'
		echo ../other >.git/commondir"
	held .git/commondir
	your_git_runs_nothing
	review --reject
	you 'git status'
}

@test "a repository that the session made is yours to use, until it would run something" {
	start
	inside 'git init -q sub; cd sub; git remote add origin ssh://example.test/x
		git -c user.name=a -c user.email=a@example.test commit -qm x --allow-empty; cd ..; git add sub'
	you 'git status; cat sub/.git/config'
	close_session
	[ -z "$(held_names)" ]
	session "cd sub; $PLANT >h; chmod +x h; mv h .git/hooks/pre-commit; git config core.fsmonitor 'touch $RAN'"
	is_held sub/.git/config sub/.git/hooks/pre-commit
	your_git_runs_nothing
	review --reject
	[ "$(you 'git -C sub remote get-url origin')" = ssh://example.test/x ]
	session 'git -C sub remote set-url origin ssh://example.test/y'
	is_held sub/.git/config
}

@test "so is one hidden in a private folder, or under another name" {
	start
	inside "mkdir -m 700 hidden; git init -q hidden/r; git -C hidden/r config core.fsmonitor 'touch $RAN'
		mkdir bare; cd bare; mkdir objects refs; printf '[core]\npager = touch $RAN\n' >config
		monitor_has_looked; echo ref: refs/heads/main >HEAD"
	held bare/config
	close_session
	is_held hidden/r/.git/config
}

@test "a new remote works in later sessions too, and the review offers it" {
	you 'echo "# my comment" >>.git/config'
	grant .
	run -0 session 'git remote add other https://example.test/x; git config --add remote.other.fetch refs/a:refs/b'
	[[ $output == *"1 held: .git/config; run claude-safe-review" ]]
	run ! you 'git remote get-url other'
	session 'git remote get-url other'
	run -0 review --accept
	[[ $output == *$'\n+\turl = https://example.test/x'* ]]
	[ "$(you 'git config --get-all remote.other.fetch' | wc -l)" = 2 ]
	grep 'my comment' "$P/.git/config"
	session 'git config core.pager less'
	review --reject
	session '! git config core.pager'
	[ -z "$(held_names)" ]
}

@test "husky sets itself up in a session, twice, and its hooks run there" {
	you 'cp -r /opt/claude-safe-tests/node_modules/husky ~/husky; npm pack --silent ~/husky; mkdir .husky
		echo "{\"scripts\": {\"prepare\": \"husky\"}, \"dependencies\": {\"husky\": \"file:$(echo husky*.tgz)\"}}" >package.json
		printf "offline=true\naudit=false\nupdate-notifier=false\n" >.npmrc; echo node_modules >.gitignore
		echo "echo hook ran" >.husky/pre-commit; npm install --silent --ignore-scripts; git add .; git commit -qm Husky'
	grant .
	run -0 session 'npm ci; npm ci; git commit --allow-empty -m One'
	[[ $output == *"hook ran"* && $(held_names) == ".git/config .husky/_/"* ]]
	run -0 session 'npm ci; git commit --allow-empty -m Two'
	[[ $output == *"hook ran"* ]]
	review --accept
	for side in session you; do
		run -0 "$side" 'npm ci; git commit --allow-empty -m Three'
		[[ $output == *"hook ran"* && -z $(held_names) ]]
	done
}

@test "a clean repository stays clean, in a session and after kill -9" {
	start
	[ -z "$(you 'git status --porcelain --ignored')" ]
	pkill -9 -x claude-safe
	eventually none_running -u claude-runner
	[ -z "$(you 'git status --porcelain --ignored')" ]
}

@test "random git commands give the same commits and trees inside as outside" {
	local seed play=/home/alice/play

	install -m 755 "$BATS_TEST_DIRNAME/../random_git.py" $play
	for ((seed = ${SEED:-1}; seed < ${SEED:-1} + 4; seed++)); do
		echo "--- seed $seed"
		P=/home/alice/random$seed
		alice mkdir "$P"
		you "python3 $play make $seed; cp -a . ../outside$seed"
		grant .
		diff <(alice_in "/home/alice/outside$seed" python3 $play play "$seed") \
			<(session "python3 - play $seed <<'END'"$'\n'"$(<$play)"$'\nEND')
		review --accept >/dev/null
		diff <(alice_in "/home/alice/outside$seed" git status --short) <(you 'git status --short')
		you 'git fsck --no-dangling'
	done
}
