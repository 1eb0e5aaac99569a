#!/usr/bin/env bats
# A session's git has your identity and habits, and none of your secrets.
# shellcheck disable=SC2016

load git

teardown() {
	rm -f /home/alice/.gitconfig
}

@test "a commit carries your name, behind any wall" {
	grant .
	for wall in "" --no-account --no-confine; do
		session ${wall:+"$wall"} "echo $RANDOM >>README; git commit -qam 'By$wall'"
		[[ $(you 'git log -1 --format="%s %an %ae %cn"') == "By$wall alice alice@example.test alice" ]]
	done
}

@test "includes are followed, and those for other folders stay out" {
	you 'git config -f ~/.name user.name "Alice \"A\" #1"
		git config -f ~/.here user.email here@example.test
		git config -f ~/.there user.email there@example.test
		ln -s "${PWD%/*}" ~/linked
		git config --global include.path .name
		git config --global "includeIf.gitdir:~/linked/.path" "~/.here"
		git config --global "includeIf.gitdir:~/other/.path" "~/.there"'
	grant .
	session 'git commit -q --allow-empty -m x; ! grep -r there@ ~'
	[[ $(you 'git log -1 --format="%an %ae"') == 'Alice "A" #1 here@example.test' ]]
}

@test "helpers, tokens and signing stay out; habits and ignores come along" {
	you 'set() { git config --global "$@"; }
		set credential.helper "!echo password=SECRET"
		set url.https://x:SECRET@example.test/.insteadOf https://example.test/
		set url.https://example.test/.insteadOf https://SECRET@example.test/
		set url.https://example.test/SECRETa1B2c3D4e5/.insteadOf corp:
		set url.https://a.test/.insteadOf https://a.test/SECRETa1B2c3D4e5/
		set url.https://b.test/.insteadOf ssh://git@b.test/
		set --add url.https://b.test/.insteadOf git@b.test:
		set http.extraHeader "Authorization: SECRET"
		set github.token SECRET
		set alias.up "!TOKEN=SECRET deploy"
		set user.signingKey SECRET
		set alias.st "status --short"
		set core.excludesFile "~/.ignored"
		git config commit.gpgSign true
		echo "*.scratch" >~/.ignored
		touch a.scratch b'
	grant .
	run -0 --separate-stderr session 'git st; git commit -q --allow-empty -m x; ! grep -r SECRET ~'
	[[ $output == '?? b' ]]
	[[ $(session 'git config --get-all url.https://b.test/.insteadOf' | xargs) == 'ssh://git@b.test/ git@b.test:' ]]
}

@test "git status hashes no file again, on either side" {
	you 'git config filter.spy.clean "echo hashed >&2; cat"
		echo "README filter=spy" >.git/info/attributes
		touch -d yesterday README'
	grant .
	run -0 you 'git status --short'
	[[ $output == *hashed* ]]
	for _ in 1 2; do
		run -0 session 'echo x >>new; git add new; git status --short'
		[[ $output != *hashed* ]]
		run -0 you 'git status --short'
		[[ $output != *hashed* ]]
	done
}
