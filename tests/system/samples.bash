# For the samples in tests/state, and the script that captures them: `load samples`,
# after helpers, access and setup.
# shellcheck disable=SC2016,SC2154

SAMPLES=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../state")

# A sample holds ids as numbers, so each host gives alice the same ones.
use_sample_ids() {
	groupmod -g 4242 alice
	usermod -u 4242 alice
	chown -R alice: /home/alice
	echo alice:400000:65536 | tee /etc/subuid >/etc/subgid
}

# open_sample FOLDER: makes this host the one that the sample was taken from.
open_sample() {
	local file line

	use_sample_ids
	use_empty_claude
	while IFS=: read -r file line; do
		echo "$line" >>"$file"
	done <"$SAMPLES/$1/accounts"
	"$SAMPLES/sample" unpack "$SAMPLES/$1"/*.jsonl
}

# --- What the sample "used" holds in every release. The order matters.

shows_grants() {
	local line

	run -0 alice claude-safe-access-status --json
	for line in 'p read-write' 'tree read-write' 'library read-only' 'bin read-only' \
		'p/.env deny' 'p/private deny' 'p/team-secret deny'; do
		jq -r '.[] | "\(.path) \(.access)"' <<<"$output" | grep -x "/home/alice/$line"
	done
}

shows_log() { alice claude-safe-log | grep 'network .*refused.example.test:443'; }

knows_running_session() {
	run -1 alice flock /home/alice/.local/state/claude-safe/sessions/* claude-safe-grant-access --revoke busy
	[[ $output == *'pid '*' in /home/alice/busy'* ]]
}

tidies_after_crash() {
	P=/home/alice/busy
	[[ $(you 'git ls-files -t') == *'S .env'* ]]
	session 'test ! -L ~/.lent'
	[[ $(you 'git ls-files -t') == *'H .env'* ]]
	[[ $(stat -c %U "$P/left" /home/alice/.lent/left | xargs) == 'alice alice' ]]
	refused as_runner cat /home/alice/.lent/left
}

keeps_homes_and_denials() {
	alice sh -c 'echo new >tree/team-secret'
	[[ $(session 'cat ~/notes') == notes ]]
	[[ $(as_runner cat /var/lib/claude-runner/login/.credentials.json) == login ]]
	session 'rm out/made.key'
	covered session private
	P=/home/alice/tree covered session team-secret
	[[ $(P=/home/alice/own session --no-account 'cat ~/notes') == mine ]]
}

# The sample's image has an empty file for a shell.
runs_environment() {
	[[ $(alice claude-safe-env list) == *'old '*' /srv/image.tar' ]]
	install -m 755 -o claude-runner /bin/bash-static /var/lib/claude-runner/environments/old/root/bin/sh
	[[ $(alice claude-safe-env root-shell old -- sh -c 'echo $UID /bin/*' </dev/null) == '0 /bin/sh' ]]
}

revokes_grants() {
	[[ $(grant --revoke --dry-run ../tree) == *"$P/.git"* ]]
	grant --revoke . ../tree ../library
	run ! names_runner "$P/"* "$P/.git" /home/alice/{tree,library}/*
	[[ $(getfacl -cnE "$P/shared" | xargs) == 'user::rw- user:4243:rw- group::r-- mask::r-- other::r--' ]]
}

uninstalls() {
	uninstall_runner
	run ! grep claude-runner /etc/{passwd,group,subuid,subgid}
	[[ -z $(find /etc/sudoers.d /var/lib -maxdepth 1 -name '*claude-*') ]]
	[[ -z $(find /home/alice ! -user alice; getfacl -Rsp /home/alice | grep -E '^user:[^:]' | grep -v :4243:) ]]
	[[ ! -e /home/alice/.local && ! -e /home/alice/.config/claude-safe/config ]]
}
