#!/usr/bin/env bats
# --sign, with a real ssh key and a real GnuPG key.
# shellcheck disable=SC2016,SC2034

load errands

setup_file() {
	install_runner
	alice mkdir -m 700 .ssh
	alice ssh-keygen -q -t ed25519 -N '' -f .ssh/signing
	alice ssh-keygen -q -t ed25519 -N secret -f .ssh/locked
	start_agent .ssh/signing
	echo "alice@example.test $(</home/alice/.ssh/signing.pub)" | alice tee signers >/dev/null
	alice git config --global gpg.ssh.allowedSignersFile /home/alice/signers
	alice gpg -q --batch --passphrase '' --quick-gen-key 'alice <alice@example.test>' ed25519 sign
}

teardown_file() {
	alice gpgconf --kill all
	xargs kill <"$LOGS/pids"
}

setup() {
	new_project
	grant .
}

teardown() {
	close_session
	stop_terminal
}

COMMIT='git commit -q --allow-empty -m Work'
use_ssh() { you "git config gpg.format ssh; git config user.signingKey '$1'"; }
is_signed() { you "git verify-commit ${1:-HEAD}"; }

@test "a commit is signed with your ssh key, which never enters" {
	# shellcheck disable=SC2088
	use_ssh '~/.ssh/signing'
	open_session --sign
	inside "$COMMIT"
	is_not_inside 'OPENSSH PRIVATE'
	close_session
	is_signed
	[[ $(<"$SAID") == *'1 commit signed'* ]]
	logged "sign +Work +in $P"
}

@test "or with one that only your agent holds" {
	use_ssh "key::$(</home/alice/.ssh/signing.pub)"
	run ! session --sign "$COMMIT"
	USER_ENV=("$AGENT")
	session --sign "$COMMIT"
	is_signed
}

@test "or with your GnuPG key, through a rebase and a merge" {
	session --sign "git switch -qc side; $COMMIT; git rebase -q --force-rebase main; git switch -q main; git merge -q --no-ff -m Merge side"
	is_signed
	is_signed side
	[[ $(you 'git cat-file commit HEAD') == *'BEGIN PGP SIGNATURE'* ]]
}

@test "if you sign by default and this is off, the launch says so, and the exit counts" {
	you 'git config commit.gpgSign true'
	open_session
	grep -F 'claude-safe-allow --sign' "$SAID"
	inside "$COMMIT; $COMMIT"
	run ! inside "$COMMIT -S"
	[[ $output == *'claude-safe-allow --sign'* ]]
	allow --sign
	eventually inside '[[ $(git config commit.gpgSign) == true ]]'
	inside "$COMMIT"
	close_session
	is_signed
	run ! is_signed HEAD~
	[[ $(<"$SAID") == *'1 commit signed'*'3 commits made, 2 unsigned'* ]]
	run -0 session "$COMMIT"
	run ! is_signed
}

@test "another committer, a tag and arbitrary bytes are refused" {
	local shim='$(git config gpg.ssh.program) -Y sign -n git -f key /tmp/text'

	open_session --sign
	run ! inside "GIT_COMMITTER_EMAIL=bob@example.test $COMMIT"
	[[ $output == *'the user as its committer'* ]]
	run ! inside 'git tag -s -m Release v1'
	run ! inside "echo 'I owe you' >/tmp/text; $shim"
	[[ $output == *'only a commit'* && -z $(you 'git tag') ]]
	run ! inside "git cat-file commit HEAD | sed '/^committer/a note I owe you' >/tmp/text; $shim"
	run ! inside 'test -e /tmp/text.sig'
	inside "git cat-file commit HEAD >/tmp/text; $shim; test -s /tmp/text.sig"
	logged 'sign +Work .*refused'
}

@test "the session's own settings choose neither the key nor the program" {
	open_session --sign
	inside "printf '#!/bin/sh\ntouch /home/alice/ran\n' >signer; chmod +x signer
		git config gpg.program \$PWD/signer; git config user.signingKey other; $COMMIT"
	[[ ! -e /home/alice/ran ]]
	is_signed
}

@test "with it off, a key of the session's own still signs" {
	session "ssh-keygen -q -t ed25519 -N '' -f /tmp/own; git -c user.signingKey=/tmp/own commit -q -S --allow-empty -m Own"
	[[ $(you 'git cat-file commit HEAD') == *'BEGIN SSH SIGNATURE'* ]]
}

@test "a repository that a test makes in the session is not signed for" {
	session --sign "git init -q /tmp/other; git -C /tmp/other commit -q --allow-empty -m Other; $COMMIT
		! git -C /tmp/other cat-file commit HEAD | grep gpgsig"
	is_signed
}

@test "a passphrase neither hangs the session nor draws on its terminal" {
	local key

	start_terminal "$P"
	type_line 'export GPG_TTY=$(tty); gpgconf --kill gpg-agent; gpg-connect-agent updatestartuptty /bye'
	wait_for_text OK
	alice gpg -q --batch --pinentry-mode loopback --passphrase secret --quick-gen-key locked@example.test ed25519 sign
	alice gpg-connect-agent reloadagent /bye
	for key in openpgp:locked@example.test ssh:/home/alice/.ssh/locked; do
		you "git config gpg.format ${key%:*}; git config user.signingKey ${key#*:}"
		type_line "claude-safe --sign --bash '$COMMIT'; echo \"${key%:*} \$?\""
		wait_for_text "${key%:*} 128"
	done
	[[ $(screen_text | grep -c 'unlock it in another terminal') == 2 ]]
	run ! screen_has 'Please enter'
	use_ssh /home/alice/.ssh/signing
	type_line "claude-safe --sign --bash '$COMMIT'; echo \"open \$?\""
	wait_for_text 'open 0'
}
