#!/usr/bin/env bats
# shellcheck disable=SC2016
# Nothing that a session writes is run by your tools without asking.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	RAN=/tmp/ran$BATS_TEST_NUMBER
	PLANT="printf '#!/bin/sh\ntouch $RAN\n'"
	you 'mkdir docs; echo {} >docs/tasks.json'
}
teardown() { close_session; }

start() { grant . && open_session; }
aside() { eventually test -e "$P/$1.set-aside" -o -L "$P/$1.set-aside" && [ ! -e "$P/$1" ]; }
pinned() { inside "grep -q ' $P/$1 ' /proc/self/mountinfo"; }
your_git_runs_nothing() {
	you 'git status >/dev/null; git commit -qm more --allow-empty'
	[ ! -e "$RAN" ]
}

@test "git's hooks and config are read-only, and your hooks still run inside" {
	you 'printf "#!/bin/sh\necho hook ran\n" >.git/hooks/pre-commit; chmod +x .git/hooks/*'
	start
	refused inside "$PLANT >.git/hooks/pre-commit"
	refused inside "$PLANT >.git/hooks/post-commit"
	inside "git config core.fsmonitor 'touch $RAN'"
	run -1 grep fsmonitor "$P/.git/config"
	refused inside 'cp .git/config c; mv c .git/config'
	inside 'chmod 666 .git/config || true'
	[ "$(stat -c %A "$P/.git/config" | cut -c9)" = - ]
	refused inside 'mv .git/hooks .git/old'
	refused inside 'mv .git old'
	run -0 inside 'git commit -m x --allow-empty'
	[[ $output == *"hook ran"* ]]
}

@test "the same after you ran git config" {
	start
	you 'git config core.abbrev 9'
	eventually pinned .git/config
	inside 'git config core.abbrev 12'
	refused inside 'rm -f .git/config'
	[ "$(you 'git config core.abbrev')" = 9 ]
}

@test "a commondir is set aside" {
	start
	inside "cp -r .git other; rm other/HEAD; git config -f other/config core.fsmonitor 'touch $RAN'
		echo ../other >.git/commondir"
	aside .git/commondir
	your_git_runs_nothing
}

@test "a hooksPath folder is guarded, present or absent" {
	you 'git config core.hooksPath tools/hooks'
	start
	inside "mkdir -p tools/h; $PLANT >tools/h/pre-commit; chmod +x tools/h/*; mv tools/h tools/hooks"
	aside tools/hooks
	your_git_runs_nothing
	close_session
	you 'mkdir tools/hooks'
	refused session "$PLANT >tools/hooks/pre-commit"
	session 'touch tools/other'
}

@test "the script that a hook links to, and an included config, are read-only" {
	you 'touch check shared; ln -s ../../check .git/hooks/pre-push; git config include.path ../shared'
	start
	refused inside 'echo >>check'
	refused inside 'echo >>shared'
	inside 'echo >>README'
}

@test "new guarded files are set aside, and reported" {
	start
	inside 'mkdir .vscode; for f in .envrc .vscode/tasks.json .mcp.json deny-paths.conf; do echo x >$f; done'
	for name in .envrc .vscode/tasks.json .mcp.json deny-paths.conf; do aside "$name"; done
	close_session
	[ "$(grep -c 'set aside' "$SAID")" = 4 ]
	[ "$(cat "$P/.mcp.json.set-aside")" = x ]
}

@test "a file or folder of yours that the session moves or links there is set aside" {
	you 'touch other; mkdir more; cp -r docs more/'
	start
	inside 'mv README .envrc; mv docs .vscode; ln other .mcp.json; ln -s docs more/.vscode'
	aside .envrc
	aside .vscode/tasks.json
	aside .mcp.json
	aside more/.vscode
	[ "$(cat "$P/.envrc.set-aside")" = hello ]
}

@test "so is one that you have only just made, though your saves meanwhile stay" {
	you 'echo one >.exrc; mkdir a b c; touch c/.env'
	start
	inside '(while :; do touch a/x; mv a/x a/y; done) >/dev/null 2>&1 &
		take() { until [ -e $1/new ]; do sleep 0.01; done; eval "$2"; }
		take . "mv new .mcp.json" &
		take b "ln b/new b/.mcp.json; rm b/new" &
		take c "mv c/new c/.mcp.json" &'
	you 'for d in . b c; do : >$d/new; done; echo two >tmp; mv tmp .exrc; git config core.pager cat'
	for folder in . b c; do aside $folder/.mcp.json; done
	close_session
	[ "$(you 'cat .exrc; git config core.pager' | xargs)" = "two cat" ]
}

@test "a trusted file cannot be written under another name, or become the project's own" {
	you 'mkdir .claude; echo {} >.claude/settings.local.json; echo yours | tee .exrc >docs/.mcp.json
		git add .exrc docs; git commit -qm Guarded'
	start
	inside 'git worktree add -q w; while [ -O w/.exrc -o -O w/docs/.mcp.json ]; do sleep 0.01; done
		mv w/.exrc one; mv .claude/settings.local.json two; mv w/docs/.mcp.json .
		exec 5>README; echo yours >&5; chmod 400 README; mv README w/.exrc'
	aside .mcp.json
	aside w/.exrc
	sleep 0.4
	for name in one two; do refused inside "echo x >$name"; done
	inside 'mv one w/.exrc; mv two .claude/settings.local.json'
	close_session
	[ "$(cat "$P"/{w/.exrc,.claude/settings.local.json} | xargs)" = "yours {}" ]
}

@test "what you create, save or move in stays, and is read-only" {
	alice sh -c 'echo old >template'
	you 'echo one >.mcp.json'
	start
	you 'echo two >tmp; mv tmp .mcp.json; echo new >.envrc; mv ~/template docs/.mcp.json'
	for name in .mcp.json .envrc docs/.mcp.json; do
		eventually pinned "$name"
		refused inside "echo >>$name"
	done
	close_session
	[ "$(cat "$P"/{.mcp.json,.envrc,docs/.mcp.json} | xargs)" = "two new old" ]
}

@test "a repository that the session made is cut to harmless settings" {
	start
	inside "git init -q sub; cd sub; git remote add origin ssh://example.test/x
		git -c user.name=a -c user.email=a@example.test commit -qm x --allow-empty
		cd ..; git add sub; cd sub
		$PLANT >h; chmod +x h; mv h .git/hooks/pre-commit
		git config core.fsmonitor 'touch $RAN'"
	aside sub/.git/hooks/pre-commit
	eventually test -e "$P/sub/.git/config.set-aside"
	your_git_runs_nothing
	eventually inside 'git -C sub config user.name someone'
	close_session
	P=$P/sub your_git_runs_nothing
	[ "$(you 'git -C sub remote get-url origin')" = ssh://example.test/x ]
}

@test "so is one hidden in a private folder, or under another name" {
	start
	inside "mkdir -m 700 hidden; git init -q hidden/r; git -C hidden/r config core.fsmonitor 'touch $RAN'
		mkdir bare; cd bare; mkdir objects refs; printf '[core]\npager = touch $RAN\n' >config
		sleep 0.2; echo ref: refs/heads/main >HEAD"
	eventually test -e "$P/bare/config.set-aside"
	close_session
	P=$P/hidden/r your_git_runs_nothing
	run ! grep -q touch "$P/bare/config"
}

@test "an always-allow answer and a package's own .vscode are left alone" {
	start
	inside 'mkdir -p .claude node_modules/x/.vscode; echo {} >node_modules/x/.vscode/tasks.json
		echo "{\"permissions\": {\"allow\": [\"Bash(ls)\"]}}" >.claude/settings.local.json'
	close_session
	[ -s "$P/.claude/settings.local.json" ]
	[ -s "$P/node_modules/x/.vscode/tasks.json" ]
}

@test "a hook in Claude's local settings is set aside" {
	you 'mkdir .claude; echo "{\"env\": {\"A\": \"1\"}}" >.claude/settings.local.json'
	start
	inside 'cd .claude; echo "{\"env\": {\"A\": \"1\"}, \"permissions\": {\"allow\": [\"Bash(ls)\"]}}" >new
		mv new settings.local.json'
	close_session
	[ ! -e "$P/.claude/settings.local.json.set-aside" ]
	open_session
	refused inside 'echo >>.claude/settings.local.json'
	inside 'cd .claude; jq ".hooks.SessionStart = []" settings.local.json >new; mv -f new settings.local.json'
	close_session
	jq -e .hooks "$P/.claude/settings.local.json.set-aside"
	jq -e '.env.A == "1" and .permissions.allow == ["Bash(ls)"] and .hooks == null' "$P/.claude/settings.local.json"
}

@test "a clean repository stays clean, in a session and after kill -9" {
	you 'rm -r docs'
	start
	[ -z "$(you 'git status --porcelain --ignored')" ]
	pkill -9 -x claude-safe
	eventually bash -c '! pgrep -u claude-runner'
	[ -z "$(you 'git status --porcelain --ignored')" ]
}

@test "a link on the way to the hooks is set aside, and an included hooksPath counts" {
	you 'mkdir -p tools/hooks; git config include.path ../shared
		git config -f shared core.hooksPath tools/hooks'
	start
	refused inside 'touch tools/hooks/pre-commit'
	inside "mkdir -p t3/hooks; $PLANT >t3/hooks/pre-commit; chmod +x t3/hooks/*
		mv tools t2; ln -s t3 tools"
	aside tools
	close_session
	your_git_runs_nothing
}

@test "the same when the keeper was not there to see it" {
	you 'mkdir -p tools/hooks; git config core.hooksPath tools/hooks'
	grant .
	as_runner sh -c "cd $P; mkdir -p t3/hooks; $PLANT >t3/hooks/pre-commit
		chmod +x t3/hooks/*; mv tools t2; ln -s t3 tools"
	grant --revoke .
	your_git_runs_nothing
	[ -e "$P/t3/hooks.set-aside/pre-commit" ]
}

@test "a file that the launcher has just made yours is not trusted for that" {
	start
	inside 'mkdir .claude; f=.claude/settings.local.json; echo "{\"model\": \"x\"}" >$f
		while [ -O $f ]; do :; done; mv $f .mcp.json'
	aside .mcp.json
}

@test "a file written while its folder was closed is found when it opens" {
	start
	inside 'mkdir .vscode; sleep 0.3; chmod 700 .vscode; echo {} >.vscode/tasks.json; sleep 0.3
		chmod 755 .vscode'
	aside .vscode/tasks.json
}

@test "so is one in a folder that can be entered but not listed" {
	you 'mkdir -m 311 old; touch old/mcp.json'
	start
	inside 'chmod 100 docs; mv docs .vscode; mv old .cursor
		mkdir -m 311 v; echo {} >v/tasks.json; mv v .zed'
	aside .vscode/tasks.json
	aside .zed/tasks.json
	aside .cursor/mcp.json
}

@test "the same without an account, also for a later session" {
	session --no-account 'mkdir -m 311 v .vscode; echo {} | tee v/other >v/tasks.json; mv v .zed'
	session --no-account 'echo {} >.vscode/tasks.json'
	ls "$P"/.{zed,vscode}/tasks.json.set-aside "$P/.zed/other"
	[ "$(stat -c %a "$P/.zed")" = 311 ]
}

@test "what you save while the keeper is held up stays" {
	start
	sleep 1.1
	python3 -c 'import fcntl, glob, sys, time
locks = [open(name) for name in glob.glob("/home/alice/.local/state/claude-safe/tree-*")]
for lock in locks: fcntl.flock(lock, fcntl.LOCK_EX)
open(sys.argv[1], "w").close()
time.sleep(2.5)' "$P/held" 3>&- 7>&- 8<&- &
	eventually test -e "$P/held"
	you 'echo mine >.mcp.json'
	eventually pinned .mcp.json
	[ "$(<"$P/.mcp.json")" = mine ]
}

@test "husky's set-up is skipped, and its hooks are not" {
	you 'mkdir .husky'
	grant .
	session '[ "$HUSKY" = 0 ]; . ~/.config/husky/init.sh; [ -z "${HUSKY:-}" ]'
}
