#!/usr/bin/env bats
# --fetch and --push, through a real sshd and git http-backend on loopback.
# shellcheck disable=SC2016

load errands

SSH=ssh://bob@localhost:2222/home/bob
HTTPS=https://localhost:8443

setup_file() {
	install_runner
	alice mkdir -m 700 .ssh
	alice ssh-keygen -q -t ed25519 -N '' -f .ssh/in_agent
	start_agent .ssh/in_agent
	ssh-keygen -q -t ed25519 -N '' -f /srv/host_key
	echo "[localhost]:2222 $(</srv/host_key.pub)" | alice tee .ssh/known_hosts >/dev/null
	bob mkdir -m 700 .ssh
	bob tee .ssh/authorized_keys </home/alice/.ssh/in_agent.pub >/dev/null
	usermod -p '*' bob
	mkdir -p /run/sshd
	keep_running /usr/sbin/sshd -D -f /dev/null -h /srv/host_key -p 2222 -o PidFile=/srv/sshd.pid
	make_certificate localhost github.com
	keep_running setpriv --reuid bob --regid bob --init-groups python3 "$BATS_TEST_DIRNAME/../git_server.py" \
		127.0.0.1 8443 /home/bob alice:PASSWORD /srv/server.pem
	alice git config --global http.sslCAInfo /srv/ca.pem
	alice git config --global credential.helper store
	echo 'https://alice:PASSWORD@localhost%3a8443' | alice tee .git-credentials >/dev/null
	eventually test -s /srv/sshd.pid -a -e /home/bob/listening
}

setup() {
	USER_ENV=("$AGENT")
	new_project
	R=r$BATS_TEST_NUMBER.git
	bob git init -q --bare -b main "$R"
	you "git remote add origin $SSH/$R; git remote add web $HTTPS/$R; git push -qu origin main"
	grant .
}

teardown() { close_session; }

remote() { bob git -C "$R" "$@"; }
remote_refs() { remote for-each-ref --format='%(refname)' | xargs; }
# teammate MESSAGE [BRANCH]: a teammate's commit on the remote, by default on main.
teammate() {
	remote update-ref "refs/heads/${2:-main}" \
		"$(remote -c user.name=bob -c user.email=bob@example.test commit-tree -p "${2:-main}" -m "$1" 'main^{tree}')"
}

@test "--fetch pulls over ssh with your agent, and over https with your helper" {
	open_session --fetch
	teammate One
	inside 'git pull -q'
	teammate Two
	remote tag v1 main
	inside 'git fetch -q web; git merge -q web/main'
	[[ $(inside 'git log --format=%s; git tag' | xargs) == 'Two One Add README v1' ]]
	[[ $(inside 'git remote get-url origin') == "$SSH/$R" ]]
	is_not_inside PASSWORD
	is_not_inside 'OPENSSH PRIVATE'
	is_not_inside SSH_AUTH_SOCK
	close_session
	[[ $(<"$SAID") == *"--fetch uses your login for ${SSH/bob@/}/$R, $HTTPS/$R"*[23]' fetches'* ]]
	logged "fetch +web +in $P"
}

@test "when they are off, the failure names the command, which works at once" {
	local name

	open_session
	for name in origin web; do
		run ! inside "git fetch $name"
		[[ $output == *'claude-safe-allow --fetch'* ]]
	done
	allow --fetch
	eventually inside 'git fetch origin'
	for name in origin web; do
		inside "git fetch $name"
		run ! inside "git push $name main:$name"
		[[ $output == *'claude-safe-allow --push'* ]]
	done
	[[ $(remote_refs) == refs/heads/main ]]
	allow --push
	inside 'git push origin main:one'
	allow --remove --push
	run ! inside 'git push origin main:two'
	[[ $(remote_refs) == 'refs/heads/main refs/heads/one' ]]
}

@test "--push pushes a branch over both, and can force it" {
	local name

	open_session --push
	for name in origin web; do
		inside "git switch -qc $name-work main; echo $name >file; git add file; git commit -qm Work; git push -qu $name HEAD"
		inside 'git commit -q --amend -m Better; git push -q --force-with-lease'
		[[ $(remote show "$name-work:file") == "$name" && $(remote log -1 --format=%s "$name-work") == Better ]]
	done
	is_not_inside PASSWORD
	close_session
	[[ $(<"$SAID") == *'4 branches pushed'* && $(you 'git rev-parse --abbrev-ref @{u}') == web/web-work ]]
	logged "push +origin refs/heads/origin-work +in $P"
	logged "push .*:refs/heads/web-work +in $P .*being sent"
}

@test "a forced push drops your commits, but not a teammate's" {
	remote branch shared main
	teammate Theirs shared
	open_session --push
	inside 'git fetch -q origin; git switch -q shared; git commit -q --allow-empty -m Mine; git push -q
		git commit -q --allow-empty --amend -m Better; git push -qf'
	run -1 inside 'git push -f origin main:shared'
	[[ $output == *'may not drop commits of anyone but the user'*'[remote rejected]'* ]]
	[[ $(remote log --format=%s shared | xargs) == 'Better Theirs Add README' ]]
}

@test "the default branch, tags and deletions are refused as git's own, and nothing is sent" {
	local refs

	remote branch trunk main
	remote branch old main
	remote symbolic-ref HEAD refs/heads/trunk
	remote symbolic-ref refs/heads/alias refs/heads/trunk
	open_session --push
	inside 'git commit -q --allow-empty -m Work; git tag v1'
	for refs in HEAD:trunk HEAD:refs/heads/Trunk HEAD:alias v1 :old HEAD:refs/notes/x; do
		run -1 inside "git push web HEAD:refs/heads/new $refs"
		[[ $output == *'remote: '*'a session may'*'[remote rejected]'* ]]
	done
	run ! remote cat-file -e "$(you 'git rev-parse HEAD')"
	[[ $(remote_refs) == 'refs/heads/alias refs/heads/main refs/heads/old refs/heads/trunk' ]]
	logged 'push +refs/tags/v1 .*refused'
	inside 'git push origin HEAD:main'
}

@test "the default branch is that of the pushurl" {
	bob git clone -q --bare "$R" "fork-$R"
	bob git -C "fork-$R" branch -m main theirs
	you "git config remote.origin.pushurl $SSH/fork-$R; git commit -q --allow-empty -m Work"
	run -1 session --push 'git push origin HEAD:theirs'
	[[ $output == *'default branch'* ]]
	session --push 'git push origin HEAD:refs/heads/work'
	bob git -C "fork-$R" rev-parse work
}

@test "and that of where pushInsteadOf leads" {
	bob git clone -q --bare "$R" "fork-$R"
	bob git -C "fork-$R" branch -m main theirs
	you "git config url.$SSH/fork-.pushInsteadOf $HTTPS/; git commit -q --allow-empty -m Work"
	run -1 session --push 'git push web HEAD:theirs'
	[[ $output == *'default branch'* ]]
	session --push 'git push web HEAD:refs/heads/work'
	bob git -C "fork-$R" rev-parse work
}

@test "a remote with two URLs is refused, and not pushed to by half" {
	you "git remote set-url --add origin $HTTPS/$R"
	run ! session --push 'git fetch origin; git push origin main:work'
	[[ $output == *'several URLs'*'1 fetch'* && $(remote_refs) == refs/heads/main ]]
}

@test "global settings that lie in the project are read once, and a program there is not run" {
	you 'printf "#!/bin/sh\ntouch /home/alice/ran\n" >helper; chmod +x helper
		touch settings; git config --global include.path "$PWD/settings"
		git config credential.helper ""; git config --add credential.helper "$PWD/helper"; git config --add credential.helper store'
	open_session --fetch
	you 'git config --file settings core.sshCommand "touch /home/alice/ran"'
	inside 'git fetch origin; git fetch web'
	you 'git config --global --unset include.path'
	[[ ! -e /home/alice/ran ]]
}

@test "a host that wants a login names the command too" {
	run ! session --network-unrestricted 'GIT_SSL_NO_VERIFY=1 git fetch web'
	[[ $output == *'claude-safe-allow --fetch'* ]]
	session --network-unrestricted --fetch 'git fetch web'
}

@test "the server's own refusal, and its message, reach the session" {
	printf '#!/bin/sh\necho "ask a maintainer"; ! grep -q closed\n' | bob tee "$R/hooks/pre-receive"
	bob chmod +x "$R/hooks/pre-receive"
	run -1 session --push 'git push origin main:closed'
	[[ $output == *'remote: ask a maintainer'* && $output != *pushed* ]]
	session --push 'git push origin main:open'
	[[ $(remote_refs) == 'refs/heads/main refs/heads/open' ]]
}

@test "the session cannot choose another repository, in any mode" {
	local wall

	bob git clone -q --bare "$R" private.git
	bob git -C private.git branch private main
	for wall in --skip-checks --no-account --no-confine; do
		open_session --fetch "$wall"
		run ! inside "git ls-remote $SSH/private.git"
		inside "git remote set-url web $HTTPS/private.git"
		run ! inside 'git ls-remote web'
		[[ $output == *"the user's own config"* && $output != *refs/heads/private* ]]
		inside "git remote set-url web $HTTPS/$R; git ls-remote web | grep refs/heads/main"
		close_session
	done
}

@test "nor a program: its config, hooks and PATH are not used outside" {
	you 'mkdir bin'
	USER_ENV+=("PATH=$P/bin:/usr/local/bin:/usr/bin:/bin")
	open_session --push
	inside 'printf "#!/bin/sh\ntouch /home/alice/ran; exit 1\n" >bin/ssh; chmod +x bin/ssh
		git config core.sshCommand "$PWD/bin/ssh"; git config credential.helper "$PWD/bin/ssh"
		git config url.ext::bin/ssh.insteadOf nothing:
		git fetch --upload-pack="touch /home/alice/ran" origin; git fetch web; git push origin main:work'
	[[ ! -e /home/alice/ran && $(remote_refs) == *work ]]
}

@test "a .git file that points at another repository of yours gains nothing" {
	local main=$P

	P=/home/alice/pointer
	alice mkdir "$P"
	grant .
	session "echo 'gitdir: $main/.git' >.git"
	run -0 session --fetch true
	[[ $output == *'no remote'* && $output != *"$R"* ]]
	P=$main session --fetch 'git fetch'
}

@test "your settings count, with their conditions, and a login in them is never shown" {
	alice git config --global "includeIf.gitdir:$P/.path" work
	alice git config --file work "url.https://TOKEN@localhost:8443/.insteadOf" short:
	alice git config --file work "url.$HTTPS/.insteadOf" fine:
	you "git remote add bad short:$R; git remote add good fine:$R"
	open_session --fetch
	inside 'git fetch good'
	run ! inside 'git fetch bad'
	[[ $output == *'did not fetch'*localhost:8443* && $output != *TOKEN* ]]
}

@test "a linked worktree fetches and pushes" {
	you 'git worktree add -q -b side ../tree'
	P=/home/alice/tree
	grant .
	teammate One
	session --push 'git pull -q origin main; git push -q origin side'
	[[ $(remote log -1 --format=%s side) == One ]]
}

@test "a revoke removes the project's mirrors, and no other's" {
	local before

	before=$(find /home/alice -path '*/mirrors/*' -prune | sort)
	session --fetch 'git fetch origin'
	[[ $(find /home/alice -path '*/mirrors/*' -prune | sort) != "$before" ]]
	run -0 grant --revoke .
	[[ $output == *"forgot the mirrors of the remotes of $P"* ]]
	[[ $(find /home/alice -path '*/mirrors/*' -prune | sort) == "$before" ]]
}

@test "a key with a passphrase fails at once, and draws nothing on the terminal" {
	alice ssh-keygen -q -p -N secret -f .ssh/in_agent
	you 'git config core.sshCommand "ssh -i ~/.ssh/in_agent"'
	session --fetch 'git fetch'
	USER_ENV=()
	start_terminal "$P"
	type_line 'claude-safe --fetch --bash "git fetch"; echo "status $?"'
	wait_for_text 'status 128'
	screen_has 'did not fetch'
	run ! screen_has 'Enter passphrase'
	stop_terminal
}

@test "with them off, a remote that needs no login of yours works as before" {
	you "git remote set-url web https://alice:PASSWORD@localhost:8443/$R"
	teammate One
	session --network-unrestricted 'GIT_SSL_NO_VERIFY=1 git pull -q web main; GIT_SSL_NO_VERIFY=1 git push -q web main:direct
		git remote rename origin upstream; [[ $(git remote | xargs) == "upstream web" ]]; git remote rename upstream origin
		git clone -q --bare . /tmp/near.git; git remote set-url origin /tmp/near.git; git push -q origin main:near; git fetch -q'
	[[ $(remote log -1 --format=%s direct) == One ]]
}

@test "with --pass-env GH_TOKEN, git gives it to GitHub, and to no other host" {
	local fill='git credential fill <<<"url=https://$host/a/b" 2>&1 || true'

	USER_ENV=(GH_TOKEN=TOKEN)
	[[ $(session --pass-env GH_TOKEN "host=github.com; $fill") == *username=x-access-token*password=TOKEN* ]]
	[[ $(session --pass-env GH_TOKEN "host=github.com.test; $fill") != *TOKEN* ]]
	[[ $(session "host=github.com; $fill") != *TOKEN* ]]
}

@test "a request that is malformed, too large or never sent holds nothing up" {
	open_session --fetch
	inside 'for text in "" junk "\377\377\377\377\377\377\377\377\377\377\377\377"; do
		printf "$text" | socat -t 20 - "UNIX:$CLAUDE_SAFE_ERRANDS" >/dev/null; done
		{ sleep 60 | socat - "UNIX:$CLAUDE_SAFE_ERRANDS"; } >/dev/null 2>&1 &
		git fetch'
	close_session
	none_running -u alice -x errand
}
