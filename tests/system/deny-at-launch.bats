#!/usr/bin/env bats
# shellcheck disable=SC2016
# The deny list, as grant and each launch apply it.

load helpers
load access

setup_file() { install_runner; }
setup() { new_project; }
teardown() { close_session; }

@test ".envrc is denied at depth 0, 1 and 8, also from a subfolder" {
	you 'mkdir -p 1/2/3/4/5/6/7/8; for d in . 1 1/2/3/4/5/6/7/8; do echo s | tee $d/.envrc >$d/ok; done'
	grant .
	P=$P/1
	for folder in .. . 2/3/4/5/6/7/8; do
		session "cat $folder/ok"
		covered session "$folder/.envrc"
	done
}

@test "the defaults deny secrets and leave their look-alikes" {
	local open='.env.example venv/lib/site-packages/certifi/cacert.pem node_modules/x/a.pem'
	you "mkdir -p venv/lib/site-packages/certifi node_modules/x; touch .env.local $open"
	grant .
	session "cat $open"
	covered session .env.local
}

@test "a private key is denied whatever its name, and ssh still accepts it" {
	you 'ssh-keygen -qt ed25519 -N "" -f deploy_key; install -m 600 README private'
	grant .
	session 'cat private deploy_key.pub'
	covered session deploy_key
	session 'chmod 644 deploy_key'
	[ "$(stat -c %a "$P/deploy_key")" = 600 ]
	you 'ssh-keygen -yf deploy_key'
}

KEY='openssl genpkey -algorithm ed25519'

@test "so is one that anyone may read, unless it is a package's or committed" {
	you "mkdir -p node_modules/x; $KEY >fixture; { echo 'k = \"\"\"'; $KEY; } >a_test.py; $KEY >replaced
		git add .; git commit -qm Fixtures; echo >>a_test.py; { $KEY; echo; } >replaced
		$KEY >node_modules/x/k; $KEY >signing; { echo Notes; $KEY; } >latest.txt"
	[ "$(stat -c %a "$P/signing")" = 644 ]
	grant .
	open_session
	inside 'for f in fixture a_test.py node_modules/x/k; do grep -q PRIVATE $f; done'
	for name in signing latest.txt replaced; do covered inside $name; done
	you "$KEY >later"
	eventually covered inside later
}

@test "a committed key opens again, even if git's record of it is out of date" {
	you "$KEY >fixture; git add .; git commit -qm Fixture; cp fixture ~/fixture; $KEY >fixture"
	grant .
	covered session fixture
	you 'cat ~/fixture >fixture; touch -d yesterday fixture'
	session 'grep PRIVATE fixture'
}

@test "the session's own test key stays its own, and the launch names any other" {
	grant .
	session "mkdir tests; $KEY >tests/k; $KEY >signing; { echo k=; $KEY; } >tests/jwt.py"
	run -0 session 'grep PRIVATE tests/k; grep PRIVATE tests/jwt.py; test ! -s signing; rm -r tests'
	[[ $output == *"$P/signing holds a private key"* && $output != *"tests/k holds"* ]]
}

@test "a session cannot make a package's or a fixture of your key" {
	you "mkdir certs; $KEY >certs/signing; chmod 664 certs/signing"
	grant .
	session 'mv certs node_modules'
	covered session node_modules/signing
}

@test "a rule that is added denies, and one that is removed opens again" {
	grant .
	you 'echo ./README >deny-paths.conf'
	covered session README
	you ': >deny-paths.conf'
	session 'echo >>README'
}

@test "a denial follows its file when the session renames the folder" {
	you 'mkdir conf; echo s >conf/db; echo ./conf/db >deny-paths.conf'
	grant .
	session 'mv conf open'
	covered session open/db
	you 'echo t >open/tmp; mv open/tmp open/db; echo u >open/other'
	covered session open/db
	session 'cat open/other'
}

@test "the target of a denied link, and a second name of a denied file, are denied" {
	you 'echo s >values; ln -s values .env; echo s >.env.local; ln .env.local twin'
	grant .
	covered session values
	covered session values
	covered session twin
	session 'cat README'
}

@test "a secret that takes no ACL from you is masked, or the launch is refused" {
	echo s >"$P/.env"
	grant .
	covered session .env
	run -125 session --no-confine true
	[[ $output == *"no ACL can deny $P/.env"* ]]
	rm "$P/.env"
	session --no-confine true
}

@test "20,000 files in a denied folder, and 3,000 separate matches" {
	you 'mkdir vault many; echo vault/ >deny-paths.conf
		(cd vault; seq 20000 | xargs touch)
		cd many; seq 3000 | xargs mkdir; seq -f %g/.env 3000 | xargs truncate -s 1; touch 1/ok'
	grant .
	session 'cat many/1/ok; test ! -r vault
		for f in many/*/.env; do test ! -s $f; done
		[ $(rm many/*/.env 2>&1 | grep -c busy) = 3000 ]'
}

@test "restrict holds until the path is granted by name" {
	you 'mkdir docs; touch docs/a'
	grant .
	you 'claude-safe-restrict-access --dry-run README'
	session 'cat README docs/a'
	you 'claude-safe-restrict-access README docs; echo new >tmp; mv tmp README'
	grant .
	covered session README
	refused session 'cat docs/a'
	grant README docs
	P=$P/docs session 'cat a ../README'
}

@test "a restricted project does not start" {
	grant .
	you 'claude-safe-restrict-access .'
	run -125 session true
	refused as_runner ls "$P"
	grant .
	session true
}

@test "granting by name lifts your rules, never the system's" {
	you 'mkdir vault; touch .env company.secret vault/{a,b}; echo vault/ >deny-paths.conf'
	mkdir -p /etc/claude-safe
	echo '*.secret' >/etc/claude-safe/deny-paths.conf
	grant . .env vault/a
	run -1 grant company.secret
	[[ $output == *"system's rule"* ]]
	session 'cat .env vault/a'
	covered session company.secret
	refused session 'cat vault/b'
	grant --revoke .env
	covered session .env
}

@test "a walk that fails opens no folder, and forgets no denial" {
	local deep

	deep=$(printf 'd/%.0s' {1..80})
	you "mkdir -p $deep; echo secret >.env"
	run -1 you 'ulimit -n 60; claude-safe-grant-access .'
	run ! names_runner "$P/d"
	grant .
	you "mv .env ${deep}notes"
	run -125 you 'ulimit -n 60; claude-safe --bash true'
	[[ $output == *'Too many open files'* ]]
	covered session "${deep}notes"
}
