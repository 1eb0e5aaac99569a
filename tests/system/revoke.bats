#!/usr/bin/env bats
# shellcheck disable=SC2016
# Revoke puts every mode and ACL back.

load helpers
load access

setup_file() {
	install_runner
	alice claude-safe-grant-access --revoke --all
}
setup() { new_project; }
teardown() {
	close_session
	alice claude-safe-grant-access --revoke --all
}

# All but our state, which stays until uninstall.
record() { snapshot /home/alice | grep -v '/\.local/state/claude-safe/\|^$'; }
state_of() { alice claude-safe-access-status --json | jq -r --arg p "$1" '.[] | select(.path == $p).state'; }

@test "a filesystem that is mounted beside the project loses its deny" {
	mount --mkdir -t tmpfs -o "uid=$(id -u alice),mode=755" disk /home/alice/disk
	grant .
	refused as_runner ls /home/alice/disk
	grant --revoke .
	[[ -z $(getfacl -sp /home/alice/disk) ]]
	umount /home/alice/disk
}

@test "modes, setgid folders and ACLs of your own come back exactly" {
	you 'for m in 444 600 604 705 000; do echo x >$m; chmod $m $m; done
		echo x >narrow; setfacl -m u:bob:rwx,g::rw,m::r narrow
		echo x >masked; setfacl -m m::rwx masked
		echo x >x.env; chmod 604 x.env
		mkdir team plain shut; chmod 2775 team; setfacl -m d:u:bob:rx,d:m::r team
		setfacl -m d:o::- plain; touch team/f shut/f'
	install -d -o alice -g bob -m 2775 "$P/theirs"
	local before
	before=$(record)
	grant .
	refused as_runner cat "$P/x.env"
	session 'cat 600 narrow'
	you 'chmod u-rx shut'
	grant --revoke .
	you 'chmod u+rx shut'
	diff <(echo "$before") <(record)
}

@test "a chmod of yours during the grant is kept" {
	you 'touch a b; chmod 600 b'
	grant .
	you 'chmod +x a; chmod 644 b'
	session true
	grant --revoke .
	[ "$(stat -c %a "$P/a" "$P/b" | xargs)" = "755 644" ]
}

@test "the runner's files are handed back, with no hook" {
	grant .
	as_runner sh -c "cd $P; mkdir -m 700 d; echo x >d/f; git init -q r; echo bad >r/.git/hooks/pre-commit"
	run -1 grant --revoke .
	[[ $output == *"1 held: r/.git/hooks/pre-commit"* ]]
	review --reject
	grant --revoke .
	run ! names_runner /home/alice
	[ "$(cat "$P/d/f")" = x ]
	[ ! -e "$P/r/.git/hooks/pre-commit" ]
}

@test "shared ancestors keep their entry until the last grant goes" {
	you 'mkdir a b'
	grant a b
	grant --revoke a
	as_runner ls "$P/b"
	refused as_runner ls "$P/a"
	grant --revoke b
	run ! names_runner /home/alice
}

@test "nested grants are revoked one at a time" {
	you 'mkdir inner; touch inner/f'
	grant .
	grant --read-only inner
	refused as_runner touch "$P/inner/g"
	grant --revoke inner
	as_runner touch "$P/inner/g"
	grant inner
	grant --revoke .
	as_runner touch "$P/inner/h"
	refused as_runner cat "$P/README"
}

@test "what was granted by name goes with its project" {
	you 'mkdir -p .ssh/old; echo old | tee .env >.ssh/deploy'
	grant . .env .ssh .ssh/old
	as_runner cat "$P/.env" "$P/.ssh/deploy"
	run -0 grant --revoke --dry-run .
	[[ $output == *"would revoke $P/.env,"*"would revoke $P/.ssh/old,"* ]]
	you 'rm .env'
	run -0 grant --revoke .
	[[ $output == *"revoked $P/.env, which was granted by name"*"revoked $P/.ssh,"* ]]
	run ! names_runner /home/alice
	you 'echo new >.env'
	grant .
	as_runner cat "$P/README"
	refused as_runner cat "$P/.env"
	refused as_runner cat "$P/.ssh/deploy"
}

@test "a project inside keeps what was granted by name in it" {
	you 'mkdir inner; echo x >inner/.env'
	grant . inner inner/.env
	run -0 grant --revoke .
	[[ $output == *"$P/inner is a project of its own"* ]]
	as_runner cat "$P/inner/.env"
}

@test "a renamed project is missing, and is cleaned under either name" {
	for name in "$P" "$P.moved"; do
		grant .
		alice mv "$P" "$P.moved"
		[ "$(state_of "$P")" = missing ]
		alice claude-safe-grant-access --revoke "$name"
		run ! names_runner /home/alice
		alice mv "$P.moved" "$P"
	done
}

@test "a project that was moved and granted again loses its old grants too" {
	you 'echo old >.env'
	grant . .env
	alice mv "$P" "$P.moved"
	alice claude-safe-grant-access "$P.moved"
	alice claude-safe-grant-access --revoke "$P.moved"
	alice mv "$P.moved" "$P"
	you 'rm .env; echo new >.env'
	grant .
	as_runner cat "$P/README"
	refused as_runner cat "$P/.env"
}

@test "a deleted project is missing, and can be revoked" {
	grant .
	rm -r "$P"
	run -0 alice claude-safe-access-status
	[[ $output == *"$P  (grant; missing"* ]]
	alice claude-safe-grant-access --revoke "$P"
	run ! names_runner /home/alice
}

@test "--all finds files that were moved or copied out" {
	grant .
	you 'mkdir -p ~/away/deep; cp -a .git ~/away/deep; mv README ~/away'
	names_runner /home/alice/away/deep
	alice claude-safe-grant-access --revoke --all
	run ! names_runner /home/alice
}

@test "a running session is named, and keeps its grant" {
	grant .
	open_session
	run -1 grant --revoke .
	[[ $output == *"session is running (pid "*" in $P)"* ]]
	inside 'touch new'
}

@test "a damaged record is named, and is neither obeyed nor overwritten" {
	local record=/home/alice/.local/state/claude-safe/access.json
	grant .
	sed -i 's/"done"/"bogus"/' "$record"
	run -1 grant --revoke .
	[[ $output == *"error: $record is damaged at bogus"* ]]
	run -1 grant .
	[[ $output == *"is damaged at bogus"* ]]
	run -125 session true
	[[ $output == *"is damaged at bogus"* ]]
	sed -i 's/"bogus"/"done"/' "$record"
	session 'cat README'
}

@test "a record that is damaged during a session ends it in good order" {
	local record=/home/alice/.local/state/claude-safe/access.json
	grant .
	open_session
	sed -i 's/"done"/"bogus"/' "$record"
	you 'touch new'
	eventually bash -c '! pgrep -u claude-runner'
	close_session
	sed -i 's/"bogus"/"done"/' "$record"
	grep "session was ended, because $record is damaged" "$SAID"
}

@test "part of a grant is not revoked" {
	you 'mkdir sub'
	grant .
	run -1 grant --revoke sub
	[[ $output == *claude-safe-restrict-access* ]]
}

# Kills the command at its Nth change of an ACL.
killed_at() {
	alice_in "$P" strace -f -o /dev/null -e trace=setxattr \
		-e inject="setxattr:signal=KILL:when=$1" claude-safe-grant-access "${@:2}"
}

@test "after kill -9, status says unfinished, and either way completes" {
	local before
	before=$(record)
	run -137 killed_at 9 .
	[ "$(state_of "$P")" = "unfinished grant" ]
	grant --revoke .
	diff <(echo "$before") <(record)
	run -137 killed_at 9 .
	grant .
	[ "$(state_of "$P")" = ok ]
	run -137 killed_at 9 --revoke .
	[ "$(state_of "$P")" = "unfinished revoke" ]
	grant --revoke .
	diff <(echo "$before") <(record)
}

@test "a revoke keeps undo's limits, and finishes although it cannot forget" {
	local kept=/home/alice/.config/claude-safe/projects answers=/home/alice/.local/state/claude-safe/conversations.json

	grant .
	you 'claude-safe-allow --save --push --undo-max-sessions 100'
	grant --revoke .
	grant .
	[[ $(you 'claude-safe-allow --list') == '--undo-max-sessions 100' ]]
	you "claude-safe-allow --save --sign; chmod 555 $kept; echo { >$answers"
	run -0 grant --revoke .
	you "chmod 755 $kept; rm $answers"
	[[ $output == *"the options in $kept/"*' stay'*'conversations.json'*damaged* ]]
	run ! names_runner "$P"
}

@test "a revoke forgets what you chose for the project, but not for one inside it" {
	local state=/home/alice/.local/state/claude-safe

	make_project "$P/inner"
	grant . inner
	you "claude-safe-allow --save --push --pass-env TOKEN; cd inner; claude-safe-allow --save --sign
		echo '{\"version\": 1, \"projects\": {\"$P\": true, \"$P/inner\": true}}' >$state/trusted.json
		echo '{\"version\": 1, \"folders\": {\"$P/src\": {}, \"${P}x\": {}}}' >$state/conversations.json"
	run -0 grant --revoke --dry-run .
	[[ $output == *'would forget'*--push* && $(you 'claude-safe-allow --list') == --push* ]]
	run -0 grant --revoke .
	[[ $output == *'forgot the options'*'--push --pass-env TOKEN'*'forgot'*trust*'forgot'*conversations* ]]
	grant .
	[[ $(you 'claude-safe-allow --list; cd inner; claude-safe-allow --list') == --sign ]]
	[[ $(jq -r '.projects // .folders | keys[]' $state/{trusted,conversations}.json | xargs) == "$P/inner ${P}x" ]]
}
