# What a session sees, and that it ends whole.
# shellcheck disable=SC2016
load helpers

setup_file() { granted_project; }

@test "/tmp is the session's own" {
	alice mkdir -m 700 /tmp/claude
	safe --bash 'mkdir /tmp/claude && touch /tmp/left /var/tmp/left'
	[[ ! -e /tmp/left && ! -e /var/tmp/left ]]
	run -2 safe --bash 'ls /tmp/left'
}

@test "a write to the project's parent folder fails visibly" {
	for P in /home/alice/p /home/alice/work/deep /tmp/work/p; do
		[[ -d $P ]] || make_project "$P"
		alice claude-safe-grant-access "$P"
		for wall in --skip-checks --no-account --inner-sandbox; do
			run -1 safe "$wall" --bash 'touch here && echo wrote && rm here && touch ../beside'
			[[ $output == *wrote*'Read-only file system'* && ! -e $P/../beside ]]
		done
	done
}

@test "/etc is whole and read-only, also where Landlock leaves files alone" {
	run -0 session --inner-sandbox 'ls -A /etc; cat /etc/hosts; touch /etc/new /new || true'
	[[ -z $(comm -23 <(find /etc -mindepth 1 -maxdepth 1 -printf '%P\n' | sort) <(sort <<<"$output")) ]]
	[[ $output == *'lab localhost'*/etc/new*'Read-only file system'*/new*'Read-only file system' ]]
}

@test "nothing outlives a session that ends" {
	for wall in --skip-checks --no-account --no-confine; do
		safe "$wall" --bash 'setsid sleep 999 & until pgrep -xf "sleep 999"; do :; done'
		none_running -xf 'sleep 999'
		none_running -u claude-runner
	done
}

@test "nor one whose launcher is killed" {
	for wall in --skip-checks --no-account --no-confine; do
		safe "$wall" --bash 'setsid sleep 999 & trap "" HUP TERM; sleep 998' 3>&- &
		eventually pgrep -xf 'sleep 999'
		pkill -KILL -o -u alice -x claude-safe
		eventually none_running -xf 'sleep 99[89]'
		eventually none_running -u claude-runner,alice
	done
}

# A stand-in says what bubblewrap says on Ubuntu, and then the real one is back.
@test "if bubblewrap fails as under AppArmor, nothing starts and the fix is named" {
	printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n' \
		>/usr/local/sbin/bwrap
	chmod +x /usr/local/sbin/bwrap
	run safe --bash 'touch ran'
	local code=$status text=$output
	run safe --check-profile
	rm /usr/local/sbin/bwrap
	[[ $code == 125 && $status == 125 && ! -e $P/ran ]]
	[[ $text == *'uid map'*AppArmor*claude-safe-install*--no-confine* ]]
	safe --bash 'touch ran'
}
