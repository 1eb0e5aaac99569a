#!/usr/bin/env bats
# Each of the audit's checks of the policy, with the thing broken.

load helpers
load audit

LIST=/home/alice/.config/claude-safe/deny-paths.conf

setup_file() {
	stand_in_for_sysctls
	granted_project
}

teardown() { all_is_well; }

@test "an options file that drops a wall, or has a mistake" {
	echo no-account | alice tee "$CONFIG"
	warns options --no-account
	echo no-acount >"$CONFIG"
	fails options no-acount
	rm "$CONFIG"
}

@test "a deny list that has not been synced" {
	echo '*.secret' >>"$LIST"
	warns settings-sync sync-deny-paths
	alice sync-deny-paths
}

@test "a deny list that cannot be used is told of, and the audit goes on" {
	cp "$LIST" /mnt/list
	echo 'include: /nowhere' >>"$LIST"
	audit 1
	found settings-sync not-run /nowhere
	found denied-file not-run /nowhere
	found runner-sudo pass
	cat /mnt/list >"$LIST"
}

@test "a denied file that has been opened, but not an ordinary new file" {
	alice_in "$P" sh -c 'echo key >.env'
	safe --bash true
	alice_in "$P" sh -c 'echo new >../new && mv ../new .'
	all_is_well
	alice setfacl -m u:claude-runner:r "$P/.env"
	warns acl-drift "$P/.env should be closed"
	safe --bash true
}

@test "a grant whose folder is gone" {
	alice mkdir gone
	alice claude-safe-grant-access gone
	rmdir /home/alice/gone
	warns acl-drift "--revoke /home/alice/gone"
	alice claude-safe-grant-access --revoke /home/alice/gone
}

@test "a denied file that was committed, and deleted since" {
	make_project /home/alice/old
	alice_in /home/alice/old sh -ec 'echo key >.env; git add .env; git commit -qm Add
		git rm -q .env; git commit -qm Remove'
	alice claude-safe-grant-access old
	warns git-history "/home/alice/old holds 1 denied file, which a session can read: .env"
	alice claude-safe-grant-access --revoke old
}

@test "a history that git cannot read" {
	make_project /home/alice/newer
	alice_in /home/alice/newer sh -ec 'git config core.repositoryformatversion 1
		git config extensions.refstorage future'
	alice claude-safe-grant-access newer
	warns git-history "git is too old for the repository's ref storage, future"
	alice claude-safe-grant-access --revoke newer
}
