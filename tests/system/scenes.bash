# The scenes of faults.bash: `load scenes`.
# shellcheck disable=SC2016

SETTINGS=/home/alice/.claude/settings.json

contents() { (cd "$1" && find . -type f -exec cksum {} + -o -printf '%p %y %l\n' | LC_ALL=C sort); }
project_now() { snapshot "$P" && contents "$P"; }

# The secrets that others can read are behind a folder that they cannot enter.
secret_project() {
	P=/home/alice/closed$BATS_TEST_NUMBER/p
	alice mkdir -m 700 "${P%/*}"
	alice mkdir "$P"
	you 'echo SECRET >../beside; mkdir -p a/b c; chmod 2775 c
		for d in . a a/b c; do echo SECRET >$d/.env; seq 3 >$d/text; seq 4 >$d/tool; chmod +x $d/tool; done
		echo SECRET >a/id.pem; chmod 600 a/id.pem a/text
		setfacl -m u:bob:rw,m::r c/text; setfacl -m d:u:bob:rx c; ln -s ../text a/link'
	BEFORE=$(project_now)
}

no_secret_opens() {
	[[ $(as_runner sh -c 'echo ran; cat "$@" 2>/dev/null' sh \
		"$P"/{.,a,a/b,c}/.env "$P/a/id.pem" "$P/../beside") == ran ]]
}

granted_whole() {
	as_runner test -w "$P/a/b/text" -a -w "$P/c/text"
	no_secret_opens
}

revoked_whole() {
	diff <(echo "$BEFORE") <(project_now)
	[[ -z $(getfacl -sp "${P%/*}" "$P/../beside") ]]
}

grant_before() { :; }
grant_run() { "$1" claude-safe-grant-access .; }
grant_after() {
	no_secret_opens
	grant .
	granted_whole
	grant --revoke .
	revoked_whole
}

revoke_before() { grant .; }
revoke_run() { "$1" claude-safe-grant-access --revoke .; }
revoke_after() {
	no_secret_opens
	[[ $(alice claude-safe-access-status --json) != *"\"$P\""* ]] || grant --revoke .
	revoked_whole
}

# A launch finds what the runner made, and hands it back.
handback_before() {
	rm -rf "$P/made"
	as_runner sh -ec 'cd "$0"; mkdir -p made/a/b made/fixed; cd made
		for d in . a a/b fixed; do seq 5 >$d/one; seq 3000 >$d/two; done
		chmod 600 a/one; chmod 555 fixed; ln one a/same; ln -s one link' "$P"
	MADE=$(contents "$P")
}
handback_run() { "$1" claude-safe --bash true; }
handback_after() {
	no_secret_opens
	session 'test -w made/a/b/two'
	diff <(echo "$MADE") <(contents "$P")
	[[ -z $(find "$P" ! -user alice) ]]
}

MINE='{"model": "mine", "permissions": {"deny": ["Read(mine)"]}}'

rules_are() { [[ $(jq -r '[.model, (.permissions.deny[] | select(test("[(/](mine|both|old|new)[)]")))] | join(" ")' "$SETTINGS") =~ ^mine\ ($1)Read\(mine\)$ ]]; }

# From one list to another: the rule that is in both is never missing.
sync_before() {
	you "mkdir -p ~/.claude; echo '$MINE' >$SETTINGS
		printf '%s\n' both old >~/old.conf; printf '%s\n' both new >~/new.conf
		sync-deny-paths --conf ~/old.conf"
}
sync_run() { "$1" sync-deny-paths --conf /home/alice/new.conf; }
sync_after() {
	rules_are 'Read\(\*\*/both\) Read\(\*\*/(old|new)\) '
	alice sync-deny-paths --conf new.conf
	rules_are 'Read\(\*\*/both\) Read\(\*\*/new\) '
	unsync_after
}

unsync_before() { sync_before; }
unsync_run() { "$1" sync-deny-paths --remove; }
unsync_after() {
	rules_are '.*'
	alice sync-deny-paths --remove
	[[ $(<"$SETTINGS") == "$MINE" && $(ls -A "${SETTINGS%/*}") == settings.json ]]
}
