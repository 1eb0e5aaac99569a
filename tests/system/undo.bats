#!/usr/bin/env bats
# claude-safe-undo brings back what a session wrecked, and keeps what is yours.
# shellcheck disable=SC2016

load undo

@test "one command brings back an edit, a stash, untracked and ignored files, and the history" {
	unsaved_work
	remember_tree
	run -0 session "$WRECK"
	says '1 file changed, 2 deleted.*4 git refs deleted.*claude-safe-undo'
	run ! you 'git log'
	undo --yes
	tree_is_as_before
	repository_is_sound
	[[ $(you 'git stash show -p') == *+stashed* ]]
}

@test "the real Claude Code wrecks a real repository, which is then restored" {
	you 'for package in express qs ajv; do
		cp -r /opt/claude-safe-tests/node_modules/$package .; git add -A; git commit -qm "Add $package"
		done; git gc -q; echo KEY=SECRET >qs/.env'
	unsaved_work
	remember_tree
	start_mock "$(call Write file_path "$P/express/plan.md" content 'Start afresh.')" \
		"$(call Bash command 'git rm -qr ajv && git commit -qm Tidy && git branch -D side &&
			git stash clear && git reflog expire --expire=now --all && git gc -q --prune=now')" \
		"$(call Bash command "mv qs old; $WRECK; rm -rf express")"
	run -0 safe "${CLAUDE_GO[@]}"
	call_worked 0
	call_worked 1
	call_worked 2
	says '[0-9]{3} deleted'
	[[ ! -e $P/express && ! -e $P/.git/objects ]]
	undo --yes
	tree_is_as_before
	repository_is_sound
	covered session qs/.env
}

@test "it works with no account, and with no view" {
	unsaved_work
	remember_tree
	for wall in --no-account --no-confine; do
		session "$wall" "$WRECK"
		[[ ! -e $P/notes ]]
		undo --yes
		tree_is_as_before
	done
}

@test "it works for someone who has set nothing up" {
	P=/home/bob/p
	make_project "$P" bob
	bob_in "$P" claude-safe --no-account --bash 'rm README; touch made' </dev/null
	bob_in "$P" claude-safe-undo --yes
	has README hello
	[[ ! -e $P/made && -z $(getfacl -Rsp "$P") ]]
}

@test "it works with no git at all" {
	you 'rm -rf .git; mkdir -p a/empty; echo one >a/file'
	remember_tree
	session 'rm -r a README; mkdir b'
	undo --yes
	tree_is_as_before
}

@test "git's objects come back after a chmod and an overwrite" {
	unsaved_work
	you 'git gc -q; git commit -qam Loose'
	remember_tree
	session 'for file in $(find .git/objects -type f); do chmod u+w $file; echo junk >$file; done'
	run ! repository_is_sound
	undo --yes
	tree_is_as_before
	repository_is_sound
}

@test "an overwrite that keeps the size and the time is undone" {
	session 'touch -r README /tmp/time; echo HELLO >README; touch -r /tmp/time README'
	undo --yes
	has README hello
}

@test "nothing is written or removed through a link to your home" {
	you 'mkdir docs; echo mine >docs/diary; echo mine >docs/new; echo mine >file'
	remember_tree
	session 'rm -r docs file; ln -s /home/alice docs; ln -s /home/alice/diary file'
	undo --yes
	tree_is_as_before
	undo --yes
	[[ -L $P/docs && -L $P/file && $(</home/alice/diary) == DIARY && ! -e /home/alice/new ]]
}

@test "a path that is named is not restored through a link either" {
	you 'mkdir docs; echo mine >docs/diary'
	session 'rm -r docs; ln -s /home/alice docs'
	run undo --yes docs/diary
	[[ $(</home/alice/diary) == DIARY ]]
	((status != 0)) || has docs/diary mine
}

@test "nothing is written through a hard link" {
	you 'echo other >other'
	session 'ln -f README other'
	undo --yes
	has README hello
	has other other
}

@test "modes, links and empty folders come back" {
	you 'mkdir -p empty shared/in; chmod 2775 shared; echo x >shared/in/tool; chmod 755 shared/in/tool
		echo x >private; chmod 600 private; echo x >fixed; chmod 444 fixed; ln -s README link; ln -s gone broken'
	remember_tree
	session 'rm -rf empty private fixed broken; ln -sf shared link; chmod 644 shared/in/tool; chmod +x README'
	undo --yes
	tree_is_as_before
}

@test "a folder's rights for its group come back as you last set them" {
	you 'mkdir docs'
	session true
	you 'setfacl -m g::--- docs'
	remember_tree
	session 'rmdir docs'
	undo --yes
	tree_is_as_before
}

@test "two names of one file come back as two files" {
	you 'ln README same'
	remember_tree
	session 'rm README same'
	undo --yes
	tree_is_as_before
	[[ ! $P/README -ef $P/same ]]
}

@test "a setuid or sticky bit that the session set is taken off" {
	you 'install /bin/true tool'
	remember_tree
	session --no-account 'chmod u+s tool; chmod +t README; touch made'
	[[ -u $P/tool ]]
	undo --yes
	tree_is_as_before
}

@test "a session that closed .git is undone" {
	remember_tree
	session 'touch made; chmod 500 .git'
	undo --yes
	tree_is_as_before
	session true
	[[ ! -e $P/.git/config.session ]]
}

@test "a session's program never comes back setuid" {
	session 'cp /bin/true tool; chmod 6755 tool || true'
	undo --yes
	undo --yes
	[[ -x $P/tool && ! -u $P/tool && ! -g $P/tool ]]
}

@test "what the session closed to you, or made read-only, is removed too" {
	remember_tree
	session 'mkdir -p closed/in fixed; echo x | tee closed/in/file fixed/file blind
		chmod 0 closed/in closed blind; chmod 555 fixed; mkfifo pipe'
	undo --yes
	tree_is_as_before
}

@test "nobody gains a right to a file that had ACL entries of yours" {
	you 'echo x | tee masked barred; chmod 640 masked; setfacl -m u:bob:rw,g::rw,m::r masked
		setfacl -m u:bob:--- barred'
	bob_in "$P" cat README
	refused bob_in "$P" cat barred
	session 'rm masked barred'
	undo --yes
	grant --revoke .
	[[ $(stat -c %a "$P/masked") == 6[04]0 ]]
	refused bob_in "$P" cat barred
}

@test "odd names come back, and reach the terminal as plain text" {
	you 'for name in -rf "a b" "end " "back\\n" %0A "$(printf "line\nbreak")" "$(printf "\377\376")" \
		"$(printf "\033[2J")" "$(printf "x%.0s" {1..255})"; do mkdir -- "$name"; echo "$name" >"./$name/$name"; done'
	remember_tree
	run -0 session 'rm -rf ./*; printf "\033]0;title\a\n" >"$(printf "\033[31m")"'
	output+=$(undo --list && undo --diff && undo --yes -- -rf && undo --yes --session 1)
	[[ $output == *-rf* && $output != *$'\e'* ]]
	tree_is_as_before
}

@test "a path longer than PATH_MAX comes back, and one that the session made goes" {
	local down='for i in {1..30}; do name=$(printf "$top%.0s" {1..200}); mkdir -p $name; cd $name; done'

	you "top=a; $down; echo deep >file"
	session "rm -r aaa*; top=b; $down; echo made >file"
	undo --yes
	[[ $(you "top=a; $down; cat file") == deep && $(ls "$P") != *bbb* ]]
}

@test "a linked worktree gets its files, its branch and its index back" {
	you "git worktree add -q $P.linked"
	P=$P.linked
	you 'echo staged >new; git add new'
	remember_tree
	before=$(you 'git rev-parse HEAD; git status --short')
	session 'git commit -qm Work; git rm -q README; git commit -qm More; git branch other'
	undo --yes
	tree_is_as_before
	[[ $(you 'git rev-parse HEAD; git status --short') == "$before" && -z $(you 'git branch --list other') ]]
	repository_is_sound
}

@test "undoing a linked worktree's session leaves your later commit in the main one" {
	local main=$P

	you "git worktree add -q $P.linked"
	P=$P.linked
	grant .
	session 'echo same >new; git add new; git commit -qm Work'
	P=$main you 'echo same >new; git add new; git commit -qm Mine'
	undo --yes
	[[ ! -e $P/new && $(P=$main you 'git show HEAD:new') == same ]]
	repository_is_sound
}

# --- Your own work

@test "what you changed, made or deleted after the session is kept and named" {
	you 'echo old | tee edited deleted'
	session 'echo theirs | tee README edited deleted; mkdir out; touch out/theirs'
	you 'echo mine | tee edited out/mine later; rm deleted'
	run -0 undo --yes
	says '^keep +edited'
	says '^keep +deleted'
	says '^keep +out/'
	has README hello
	has edited mine
	has out/mine mine
	has later mine
	[[ ! -e $P/deleted && ! -e $P/out/theirs ]]
}

@test "naming a file restores it even if it would be kept, and your version can be had back" {
	session 'echo theirs >README'
	you 'echo mine >README'
	undo --yes README
	has README hello
	undo --yes README
	has README mine
}

@test "what can be told to be yours during the session is not counted, and is kept and named" {
	you 'echo old | tee .env .exrc renamed'
	open_session
	you 'echo mine | tee created .env .exrc draft; mv draft renamed'
	inside 'echo theirs >README'
	close_session
	output=$(<"$SAID")
	says ': 1 file changed \(README\)'
	run -0 undo --yes
	has README hello
	for name in created .env .exrc renamed; do
		has "$name" mine
		says "^keep +$name"
	done
}

@test "a commit of yours during the session is not counted, and is kept" {
	open_session
	you 'echo mine >mine; git add mine; git commit -qm Mine'
	inside 'touch theirs'
	close_session
	output=$(<"$SAID")
	says ': 1 file added \(theirs\)'
	[[ $output != *commit* ]]
	undo --yes
	[[ $(you 'git log -1 --format=%s; git status --short') == Mine ]]
	repository_is_sound
}

@test "your edit in place during the session comes back by undoing the undo" {
	open_session
	you 'echo mine >>README'
	inside 'touch theirs'
	close_session
	undo --yes
	has README hello
	undo --yes README
	has README $'hello\nmine'
	[[ ! -e $P/theirs ]]
}

@test "your git status after the session does not keep the index from coming back" {
	unsaved_work
	you 'git add notes'
	remember_tree
	session 'git add -f .; git commit -qm All'
	you 'touch -d 2020-01-01 src/main.c; git status'
	undo --yes
	tree_is_as_before
}

@test "your commit on top of the session's stays whole" {
	session 'echo theirs >theirs; git add theirs; git commit -qm Theirs'
	you 'echo mine >mine; git add mine; git commit -qm Mine'
	undo --yes
	repository_is_sound
	[[ $(you 'git log --format=%s -2 | xargs') == 'Mine Theirs' ]]
}

@test "the repository is sound if you packed it after the session" {
	session 'echo theirs >README; git commit -qam Theirs; git gc -q'
	you 'git branch mine; git commit -q --allow-empty -m Mine; git gc -q --prune=now'
	undo --yes
	repository_is_sound
	[[ $(you 'git show mine:README') == theirs ]]
}

# --- Denied and held files

@test "a .env that git mv carried along is back, whole and denied" {
	you 'mkdir -p apps/w; echo x >apps/w/main; git add apps; git commit -qm App; echo SECRET >apps/w/.env'
	remember_tree
	session 'git mv apps/w apps/v'
	has apps/v/.env SECRET
	undo --yes
	tree_is_as_before
	refused as_runner cat "$P/apps/w/.env"
	covered session apps/w/.env
}

@test "a private data folder that was carried along comes back private and denied" {
	you 'mkdir -p app; mkdir -m 700 app/data; echo 17 >app/data/PG_VERSION; echo SECRET >app/data/rows'
	remember_tree
	session 'mv app moved'
	undo --yes
	tree_is_as_before
	[[ $(stat -c %a "$P/app/data") == 700 ]]
	refused session 'cat app/data/rows'
}

@test "a file that you restricted is denied wherever an undo puts it" {
	you 'mkdir a; echo SECRET >a/plans; claude-safe-restrict-access a/plans'
	session 'mv a b'
	for folder in a b a; do
		undo --yes
		has "$folder/plans" SECRET
		refused as_runner cat "$P/$folder/plans"
		covered session "$folder/plans"
	done
}

@test "a secret that was moved from a denied name is denied after the undo is undone" {
	you 'echo SECRET >.env'
	session --no-confine 'mv .env plain'
	for name in .env plain; do
		undo --yes
		has "$name" SECRET
		refused as_runner cat "$P/$name"
		covered session "$name"
	done
}

@test "a file that the session linked to a denied name is open again after an undo" {
	remember_tree
	session 'ln README key.pem'
	undo --yes
	tree_is_as_before
}

@test "a file that the session linked over a secret is open again after an undo" {
	you 'echo SECRET >.envrc'
	remember_tree
	session --no-confine 'ln -f README .envrc'
	undo --yes
	tree_is_as_before
}

@test "an undo lifts no denial that you made, or that a link of yours still needs" {
	you 'echo SECRET | tee plans values'
	session 'ln -s plans .env; ln -s values key.pem; touch made'
	you 'claude-safe-restrict-access plans; ln -s values .env.local'
	undo --yes
	[[ ! -L $P/.env && ! -L $P/key.pem ]]
	as_runner cat "$P/README"
	refused as_runner cat "$P/plans"
	refused as_runner cat "$P/values"
}

@test "a secret that you saved during the session stays denied after an undo" {
	you 'echo open >notes'
	open_session
	inside 'touch made'
	you 'ssh-keygen -qt ed25519 -N "" -f key; cat key >>notes; claude-safe-restrict-access README'
	close_session
	session true
	undo --yes --session 1
	refused as_runner cat "$P/key"
	refused as_runner cat "$P/README"
	undo --yes
	grep -q 'PRIVATE KEY' "$P/notes"
	covered session notes
}

@test "what a link at a denied name led to is open again after an undo" {
	unsaved_work
	remember_tree
	session 'ln -s src .env'
	undo --yes
	tree_is_as_before
}

@test "a file that a secret was moved over is open again after an undo" {
	you 'echo SECRET >.env'
	remember_tree
	session --no-confine 'mv .env README'
	undo --yes
	tree_is_as_before
}

@test "a denied name that you opened is open after an undo" {
	you 'echo harmless >.env.test'
	grant .env.test
	session 'rm .env.test'
	undo --yes
	[[ $(session 'cat .env.test') == harmless ]]
}

@test "an undo takes a held file away, and undoing that brings it back held" {
	you 'echo mine >.exrc'
	remember_tree
	session 'echo theirs | tee .mcp.json draft; mv draft .exrc'
	is_held .exrc .mcp.json
	undo --yes
	tree_is_as_before
	[[ -z $(held_names) ]]
	undo --yes
	is_held .exrc .mcp.json
	session true
	is_held .exrc .mcp.json
	review --accept
	has .exrc theirs
	has .mcp.json theirs
}

@test "a link that the session put at a guarded path needs no review after an undo" {
	you 'echo {} >.mcp.json'
	remember_tree
	session 'ln -sf README .mcp.json; ln -s README .exrc; touch made'
	[[ $(held_names) == *.exrc* ]]
	undo --yes
	tree_is_as_before
	[[ -z $(held_names) ]]
}

@test "a held file that a later session deleted comes back held" {
	session 'mkdir .vscode; echo theirs >.vscode/tasks.json'
	session 'rm -r .vscode'
	undo --yes
	is_held .vscode/tasks.json
	[[ $(session 'cat .vscode/tasks.json') == theirs ]]
}

@test "guarded content that you accepted comes back accepted" {
	session 'echo theirs >.mcp.json'
	review --accept
	session 'rm .mcp.json'
	undo --yes
	[[ $(you 'cat .mcp.json') == theirs && -z $(held_names) ]]
	refused session 'echo more >>.mcp.json'
}

@test "with no account too, guarded content comes back held" {
	session --no-account 'echo theirs >.mcp.json'
	undo --yes
	[[ ! -e $P/.mcp.json && -z $(held_names) ]]
	undo --yes
	is_held .mcp.json
}

@test "a guarded file that you rejected does not come back accepted" {
	session 'echo theirs >.mcp.json'
	undo --yes
	undo --yes
	review --reject
	run undo --yes --session 2 .mcp.json
	[[ ! -e $P/.mcp.json ]] || is_held .mcp.json
}

@test "a hook of a repository that the session made comes back held" {
	session 'git init -q sub; printf "#!/bin/sh\n" >sub/.git/hooks/pre-commit; chmod +x sub/.git/hooks/pre-commit'
	undo --yes
	[[ ! -e $P/sub ]]
	undo --yes
	is_held sub/.git/hooks/pre-commit
}
