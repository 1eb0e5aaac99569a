#!/usr/bin/env bats
# shellcheck disable=SC2016
# git in a session finishes or refuses at the start, and commits no stand-in.

load helpers
load access

setup_file() { install_runner; }
teardown() {
	close_session
	stop_terminal
}

# The branch "other" changes README and the tracked .env.test, which is as long as the example.
setup() {
	new_project
	you 'echo A=1 >.env.test; echo A=0 >.env.example; git add .; git commit -qm Env
		git switch -qc other; echo A=2 >.env.test; echo more >>README; git commit -qam Other; git switch -q main'
}

state() { you 'git rev-parse HEAD; git status --short; cat README .env.test'; }

@test "a command that would change a tracked one changes nothing, and the launch says why" {
	grant .
	# git goes by the size and the second, which the stand-in is made to share.
	second=$(session 'stat -c %Y .env.test')
	you "touch -d @$second .env.test; git update-index --refresh; touch -d @$((second + 9)) .git/index"
	before=$(state)
	run -0 session 'grep A=0 .env.test
		for c in "merge other" "switch other" "rebase other" "reset --hard other" "cherry-pick other" "checkout -f other"; do
			! git $c || exit 1; test -z "$(git status --short)"
		done'
	[[ $output == *"refuses a merge"*"claude-safe-grant-access $P/.env.test"* && $output != *busy* ]]
	[ "$(state)" = "$before" ]
}

@test "the grant offers to open it, and then tests and merges work" {
	start_terminal "$P"
	type_line 'claude-safe-grant-access .; echo ended $?'
	wait_for_text "git tracks $P/.env.test"
	type_line y
	wait_for_text 'ended 0'
	session 'grep A=1 .env.test; git merge -q other; grep A=2 .env.test'
	session 'grep A=2 .env.test'
}

@test "with no terminal it names the command, but not for a file that you have changed" {
	you 'echo B=1 >.env.ci; git add .; git commit -qm CI; echo B=TOPSECRET >.env.ci'
	run -0 grant .
	[[ $output == *"run: claude-safe-grant-access $P/.env.test"$'\n'* ]]
	covered session .env.test
}

@test "that command also helps a session that is running" {
	grant .
	open_session
	run ! inside 'git merge -q other'
	grant .env.test
	eventually inside 'grep A=1 .env.test; git ls-files -t .env.test | grep ^H'
	inside 'git merge -q other; echo A=3 >>.env.test; git commit -qam Mine; git show HEAD:.env.test | grep A=3'
}

@test "add -A, stash -u and pop finish beside one that nothing ignores" {
	you 'echo TOPSECRET >.env'
	grant .
	session 'echo dev | tee -a .env .env.test >new; git stash -qu; test ! -e new; git stash pop -q; git add -A; git commit -qm New'
	[[ $(you 'git show --name-only --format= HEAD') == new && $(<"$P/.env") == TOPSECRET ]]
}

@test "not even by force, or against .gitignore, is one staged" {
	you 'mkdir "a b"; echo TOPSECRET | tee .env >"a b/.env"; echo "!/.env" >.gitignore'
	grant .
	run -0 session '! git add -A || exit 1; ! git add -f "a b" || exit 1; git diff --cached --quiet
		git worktree add -q tree; echo A=4 >tree/.env.test; git -C tree commit -qam Own'
	[[ $output == *".env is a stand-in"*"a b/.env is a stand-in"* ]]
	[ "$(you 'git show tree:.env.test')" = A=4 ]
}

@test "a tracked one that the session checks out is its own, so it can switch back" {
	you 'git switch -qc ci; echo B=1 >.env.ci; git add .; git commit -qm CI; git switch -q main'
	grant .
	open_session
	inside 'git switch -q ci; touch .env'
	eventually covered inside .env
	inside 'grep B=1 .env.ci; git switch -q main; test ! -e .env.ci'
}

@test "so is a worktree's copy of a committed token" {
	you 'echo //r.test/:_authToken=abc >.npmrc; git add .; git commit -qm Token'
	grant .
	open_session
	covered inside .npmrc
	inside 'git worktree add -q tree; touch .env'
	eventually covered inside .env
	inside 'git worktree remove tree'
}

@test "the marks need no git that knows the repository's kind of refs" {
	grant .
	you 'git config extensions.refstorage unheard-of'
	session 'git init -q /tmp/r; GIT_INDEX_FILE=$PWD/.git/index git -C /tmp/r ls-files -t | grep "^S .env.test"'
}
