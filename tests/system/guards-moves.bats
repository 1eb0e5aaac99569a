#!/usr/bin/env bats
# shellcheck disable=SC2016
# Holding and reviewing take nothing from a file of yours, wherever it is moved.

load guards

@test "a private file stays private when it is copied back, rejected or accepted" {
	you 'umask 077; echo one | tee .mcp.json .exrc >.nvim.lua'
	grant .
	session 'cp .mcp.json /tmp/a; rm -f .mcp.json .exrc .nvim.lua
		cat /tmp/a >.mcp.json; echo two | tee .exrc >.nvim.lua'
	review --reject .exrc
	review --accept .nvim.lua
	[ "$(you 'cat .mcp.json .exrc .nvim.lua' | xargs)" = 'one one two' ]
	[ "$(you 'getfacl -c .mcp.json .exrc .nvim.lua' | grep -c '^\(group\|other\)::---')" = 6 ]
}

@test "a file that was closed by its mode gets it back when it leaves" {
	you 'mkdir app; echo TOPSECRET >app/.env'
	start
	inside 'mkdir -p .claude/skills; mv app .claude/skills/'
	held .claude/skills/app/.env
	inside 'mv .claude/skills/app .'
	close_session
	[ "$(you 'cat app/.env')" = TOPSECRET ]
	[ -z "$(held_names)" ]
}

@test "a restricted file and a key stay denied when you accept them in a new place" {
	you 'mkdir app; echo TOPSECRET >app/list.csv; echo open >app/notes
		ssh-keygen -q -t ed25519 -N "" -f app/deploy'
	grant .
	you 'claude-safe-restrict-access app/list.csv'
	session 'mkdir -p .claude/skills; mv app .claude/skills/'
	review --accept
	session 'cd .claude/skills/app; cat notes; test ! -s list.csv -a ! -s deploy'
	[ "$(you 'cat .claude/skills/app/list.csv')" = TOPSECRET ]
}

@test "a file that is too large to save is not rejected" {
	you 'head -c 17000000 /dev/zero >model.bin'
	grant .
	session 'mkdir -p .claude/skills; mv model.bin .claude/skills/; echo x >.exrc'
	run -1 review --reject
	[[ $output == *'move or remove it yourself'* ]]
	[ "$(stat -c %s "$P/.claude/skills/model.bin")" = 17000000 ]
	[ ! -e "$P/.exrc" ]
}

@test "what you save over a held file or link is not rejected" {
	you 'echo one >.mcp.json'
	grant .
	session 'rm -f .mcp.json; echo theirs >.mcp.json; ln -s README .exrc'
	held .mcp.json .exrc
	you 'echo mine | tee new >.exrc; mv -f new .mcp.json'
	review --reject
	[ "$(you 'cat .mcp.json .exrc' | xargs)" = 'mine mine' ]
}

@test "prose that you accepted does not become a script by a rename" {
	grant .
	session 'mkdir -p .claude/agents; echo prose >.claude/agents/notes.md'
	review --accept
	[ "$(you 'cat .claude/agents/notes.md')" = prose ]
	session 'mv .claude/agents/notes.md .exrc'
	held .exrc
}

@test "the mark of a data folder opens no secret" {
	you 'mkdir -p app/sub; echo TOPSECRET >app/sub/.env; echo open >app/sub/notes'
	start
	inside 'cat app/sub/notes'
	refused inside 'cd app/sub; chmod 750 ..; touch ../PG_VERSION
		(cd "$OLDPWD"; monitor_has_looked) 2>/dev/null; cat .env'
}

@test "a test fixture with such a mark is no data folder" {
	grant .
	session 'mkdir fixture; touch fixture/pubring.kbx'
	session 'ls fixture/pubring.kbx'
}

@test "local settings that git tracks are held, and a dependency's are left alone" {
	you 'mkdir .claude; echo {} >.claude/settings.local.json; git add -f .; git commit -qm One'
	grant .
	session 'mkdir -p vendor/x/.claude; rm -f .claude/settings.local.json
		echo "{\"permissions\": {\"allow\": [\"Bash\"]}}" |
			tee {.,vendor/x}/.claude/settings.local.json'
	[ "$(held_names)" = .claude/settings.local.json ]
	you 'grep Bash vendor/x/.claude/settings.local.json'
}

@test "the review shows the files that a link or a setting would make your tools run" {
	grant .
	session "mkdir hooks docs; $PLANT >hooks/pre-commit; git config core.hooksPath hooks
		echo TASKS >docs/tasks.json; ln -s docs .vscode"
	run -0 review
	[[ $output == *"+touch $RAN"* && $output == *+TASKS* ]]
}

@test "a submodule that you add beside a session has nothing held" {
	make_project /home/alice/up
	you 'mkdir libs; touch libs/keep; git add .; git commit -qm Libs'
	start
	you 'git -c protocol.file.allow=always submodule add -q ~/up libs/up'
	close_session
	[ -z "$(held_names)" ]
	you 'git -C libs/up status'
}

@test "with no account, a place that you have emptied is not trusted again" {
	you 'git switch -qc other; echo yours >.mcp.json; git add .; git commit -qm One'
	open_session --no-account
	you 'git switch -q main'
	inside 'monitor_has_looked; echo planted >.mcp.json'
	close_session
	held .mcp.json
}

@test "sessions with and without the account do not share a project" {
	start
	run -125 session --no-account true
	[[ $output == *'start this one the same way'* ]]
	close_session
	session --no-account true
}

@test "with no view, what a session plants in another project is held" {
	make_project /home/alice/other
	grant /home/alice/other
	grant .
	session --no-confine 'cd /home/alice/other; mv README .exrc; echo fine >notes'
	refused alice cat other/.exrc
	[ "$(alice cat other/notes)" = fine ]
}
