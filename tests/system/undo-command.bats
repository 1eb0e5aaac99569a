#!/usr/bin/env bats
# What claude-safe-undo and a session's exit say, and how sessions and paths are chosen.
# shellcheck disable=SC2016

load undo

@test "the exit counts what was added, changed, deleted and committed" {
	unsaved_work
	run -0 session 'touch a b; echo more >>README; rm notes dev.db src/main.c
		git commit -qam Work; git branch -qD side; git tag -d v1'
	says '2 files added, 1 changed, 3 deleted \(.*\), 1 commit made, 2 git refs deleted.*claude-safe-undo'
}

@test "with files held and hosts refused too, it takes three lines, each with its command" {
	run -0 --separate-stderr session 'echo {} | tee .mcp.json .envrc; rm README
		for host in one two three; do curl -s http://$host.example.test || true; done; echo END >&2'
	# shellcheck disable=SC2154
	mapfile -t lines <<<"${stderr#*END$'\n'}"
	printf '%s\n' "${lines[@]}"
	((${#lines[@]} == 3))
	output=$stderr
	says '1 deleted.*claude-safe-undo'
	says '2 held.*claude-safe-review'
	says 'one\.example\.test.*claude-safe-(allow|log)'
}

@test "a session that changed nothing, or only refreshed the index, is not listed" {
	you 'touch -d 2020-01-01 README'
	run -0 session 'git status; touch gone; rm gone'
	[[ $output != *claude-safe-undo* && -z $(numbers) ]]
	session 'rm README'
	session true
	undo --yes
	has README hello
}

@test "with nothing to undo, or no such session, it says so and changes nothing" {
	run ! undo --yes
	[[ $output == claude-safe-undo:* ]]
	session 'rm README'
	for number in 7 0 -1 1x '' 99999999999999999999; do
		run ! undo --yes --session "$number"
		[[ $output == *claude-safe-undo* && ! -e $P/README ]]
	done
	undo --yes --session 1
	has README hello
}

@test "--list gives each session and undo a number, a time and counts" {
	session 'touch a b'
	session 'rm a; echo more >>README'
	undo --yes
	run -0 --separate-stderr undo --list
	says '^ *1 .*[0-9]:[0-9]{2}.* 2 (files )?added'
	says '^ *2 .*[0-9]:[0-9]{2}.* 1 (file )?changed, 1 deleted'
	says '^ *3 .*undo'
}

@test "--diff shows files, branches, tags, the stash and the lines that differ" {
	unsaved_work
	session 'echo fresh >new; echo more >>README; rm notes
		git commit -qam Work; git branch -qD side; git tag v2; git stash clear'
	run -0 undo --diff
	for line in '^added +new$' '^changed +README$' '^deleted +notes$' main side v2 stash \
		'^\+fresh$' '^\+more$' '^-untracked$'; do
		says "$line"
	done
	[[ $output != *.git/* && ! -e $P/notes ]]
	run -0 undo --diff notes
	[[ $output == *-untracked* && $output != *+more* ]]
}

@test "--diff shows no secret" {
	you 'mkdir a; echo SECRET | tee a/.env a/plans; echo open >a/text; claude-safe-restrict-access a/plans
		ssh-keygen -qt ed25519 -N "" -f a/deploy; echo //npm.example.test/:_authToken=SECRET >a/.npmrc'
	session 'mv a b'
	run -0 undo --diff
	[[ $output == *a/deploy* && $output != *'PRIVATE KEY'* ]]
	[[ $output == *a/.env* && $output == *b/plans* && $output == *-open* && $output != *SECRET* ]]
}

@test "--dry-run shows the plan, with git's own files in one line, and changes nothing" {
	unsaved_work
	session "$WRECK; touch made"
	remember_tree
	run -0 undo --dry-run --yes
	says '^restore +notes$'
	says '^remove +made$'
	says stash
	[[ $output != *.git/objects* && $(numbers) == 1 ]]
	tree_is_as_before
}

@test "with no terminal it needs --yes" {
	session 'rm README'
	run ! alice_in "$P" claude-safe-undo <<<y
	[[ $output == *--yes* && ! -e $P/README ]]
}

@test "at a terminal it shows its plan and asks, and the default is no" {
	session 'rm README'
	start_terminal "$P"
	for answer in '' y; do
		[[ ! -e $P/README ]]
		type_line 'clear; claude-safe-undo; echo "ended"-'"$answer"
		eventually eval 'screen_has "[y/N]" && ! screen_has ended-'
		screen_has README
		type_line "$answer"
		wait_for_text "ended-$answer"
	done
	stop_terminal
	has README hello
}

@test "what you save while it asks is not lost" {
	session 'echo theirs >README'
	start_terminal "$P"
	type_line 'claude-safe-undo; echo "ended"-'
	wait_for_text '[y/N]'
	you 'echo MINE >README'
	type_line y
	wait_for_text ended-
	stop_terminal
	has README MINE
}

@test "an undo can be undone" {
	unsaved_work
	session 'git add -A; git commit -qm Work; rm dev.db; mkdir out; echo x >out/file; ln -s out link'
	remember_tree
	undo --yes
	has dev.db rows
	undo --yes
	tree_is_as_before
	[[ $(numbers) == '1 2 3' ]]
}

@test "only the paths named are undone, as seen from the current folder" {
	you 'mkdir -p src/lib; echo old | tee src/{a,ab,lib/b}'
	session 'echo new | tee README src/{a,ab,made}; rm -r src/lib'
	alice_in "$P/src" claude-safe-undo --yes a ./lib/
	has src/a old
	has src/lib/b old
	has src/ab new
	has README new
	undo --yes --session 1 "$P/src/made" src/../README
	has README hello
	[[ ! -e $P/src/made ]]
}

@test "one file comes back with the folders above it" {
	you 'mkdir -p a/b; echo old | tee a/b/{one,two}'
	session 'rm -r a'
	undo --yes a/b/one
	has a/b/one old
	[[ ! -e $P/a/b/two ]]
	session 'touch a/b/new'
}

@test "a path outside the project, or one that the session did not change, is named" {
	session 'rm README'
	for path in ../diary misspelt; do
		run ! undo --yes "$path"
		[[ $output == *"${path#../}"* && ! -e $P/README ]]
	done
}

@test "the session before last is undone, and the last one's work stays" {
	session 'rm README; echo first | tee first both'
	session 'echo second | tee second both'
	run -0 undo --yes --session 1
	says '^keep +both'
	has README hello
	has second second
	has both second
	[[ ! -e $P/first ]]
}

@test "it is refused while a session runs there, but lists and shows" {
	session 'rm README'
	open_session
	run ! undo --yes
	[[ $output == *session* && ! -e $P/README && $(numbers) == 1* ]]
	[[ $(undo --diff --session 1) == *-hello* ]]
	close_session
	undo --yes
	has README hello
}

@test "a session in another project is no obstacle, and is not undone" {
	session 'rm README'
	make_project "$P.other"
	P=$P.other grant .
	P=$P.other open_session
	inside 'rm README'
	undo --yes
	has README hello
	[[ ! -e $P.other/README ]]
}

@test "sessions that overlapped are undone together" {
	unsaved_work
	remember_tree
	open_session
	inside 'rm notes'
	session 'rm dev.db; touch second'
	inside 'touch first'
	close_session
	[[ $(numbers) == 1 ]]
	undo --yes
	tree_is_as_before
}

@test "so are those of a project and of a repository inside it" {
	make_project "$P/inner"
	you 'echo notes >inner/notes'
	remember_tree
	open_session
	inside 'rm README'
	P=$P/inner session 'rm notes'
	run ! alice_in "$P/inner" claude-safe-undo --yes
	close_session
	undo --yes
	tree_is_as_before
}

@test "--help and --version answer, and an unknown option is named" {
	[[ $(undo --help) == *--session* && $(undo --version) == *[0-9].[0-9]* ]]
	run ! undo --force
	[[ $output == *--force* ]]
}
