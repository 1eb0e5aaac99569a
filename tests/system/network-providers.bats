#!/usr/bin/env bats
# The hosts and credentials that follow from the environment, and from set-up.
# shellcheck disable=SC2016,SC2034

load helpers
load access
load network

setup_file() { prepare_wall; }
teardown() { close_session; }

allowed() {
	alice_in "$P" claude-safe --dry-run | awk '$2 == "allow" { print $3 }' | xargs
}

CLAUDE_HOSTS="api.anthropic.com:443 platform.claude.com:443 claude.ai:443"

@test "by default, Claude's own hosts and no credentials" {
	alice mkdir -p .aws
	printf '[default]\naws_access_key_id = usual\n' | alice tee .aws/credentials
	[ "$(allowed)" = "$CLAUDE_HOSTS" ]
	run --separate-stderr -0 session 'env; cat ~/.aws/* /home/alice/.aws/* || true'
	[[ $output != *AWS_* && $output != *usual* ]]
	USER_ENV=(ANTHROPIC_BASE_URL=https://api.test:8443/x)
	[ "$(allowed)" = "$CLAUDE_HOSTS api.test:8443" ]
}

@test "Bedrock gets its region's hosts, and the selected profile alone" {
	alice mkdir -p .aws/sso/cache
	printf '%s\r\n' '[profile work]' region=eu-west-9 'source_profile = base' \
		'[profile base]' 'sso_session = s' '[sso-session s]' 'sso_region = us-east-9' \
		'sso_start_url = https://a.test/' '[profile other]' | alice tee .aws/config
	printf '%s\n' '[base]' 'aws_access_key_id = wanted' '# other' \
		'[other]' 'aws_access_key_id = other' | alice tee .aws/credentials
	echo '{"startUrl": "https://a.test/", "t": "signed"}' | alice tee .aws/sso/cache/a.json
	echo '{"startUrl": "https://other.test/"}' | alice tee .aws/sso/cache/b.json
	USER_ENV=(CLAUDE_CODE_USE_BEDROCK=1 AWS_PROFILE=work)
	[[ $(allowed) == *" bedrock-runtime.eu-west-9."*" portal.sso.us-east-9."* ]]
	run --separate-stderr -0 session '
		cat $AWS_CONFIG_FILE $AWS_SHARED_CREDENTIALS_FILE ~/.aws/sso/cache/* &&
		! chmod +w $AWS_SHARED_CREDENTIALS_FILE'
	[[ $output == *sso_start_url*wanted*signed* && $output != *other* ]]
	run ! grep -rs wanted "$(getent passwd claude-runner | cut -d: -f6)"
}

@test "Vertex and Foundry get theirs" {
	alice mkdir -p .config/gcloud
	echo google | alice tee .config/gcloud/application_default_credentials.json
	USER_ENV=(CLAUDE_CODE_USE_VERTEX=1 CLOUD_ML_REGION=global VERTEX_REGION_X=asia-9)
	[ "$(allowed)" = "$CLAUDE_HOSTS oauth2.googleapis.com aiplatform.googleapis.com asia-9-aiplatform.googleapis.com" ]
	run --separate-stderr -0 session 'cat $GOOGLE_APPLICATION_CREDENTIALS'
	[ "$output" = google ]
	USER_ENV=(CLAUDE_CODE_USE_FOUNDRY=1 ANTHROPIC_FOUNDRY_RESOURCE=mine)
	[ "$(allowed)" = "$CLAUDE_HOSTS login.microsoftonline.com mine.services.ai.azure.com" ]
}

@test "Anthropic's own service on AWS and on Google Cloud gets its hosts and credentials" {
	USER_ENV=(CLAUDE_CODE_USE_ANTHROPIC_AWS=1 AWS_PROFILE=work AWS_REGION=eu-west-9)
	[[ $(allowed) == "$CLAUDE_HOSTS aws-external-anthropic.eu-west-9.api.aws sts.eu-west-9."* ]]
	alice mkdir -p .aws
	printf '[profile work]\nregion = eu-west-9\n' | alice tee .aws/config
	session 'grep "$AWS_REGION" "$AWS_CONFIG_FILE"'
	USER_ENV+=(ANTHROPIC_AWS_API_KEY=dummy)
	session '[[ $ANTHROPIC_AWS_API_KEY == dummy && -z $AWS_CONFIG_FILE ]]'
	echo google | alice tee key
	USER_ENV=(CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD=1 GOOGLE_CLOUD_PROJECT=google
		GOOGLE_APPLICATION_CREDENTIALS=/home/alice/key)
	[ "$(allowed)" = "$CLAUDE_HOSTS oauth2.googleapis.com claude.googleapis.com" ]
	session 'grep -x "$GOOGLE_CLOUD_PROJECT" "$GOOGLE_APPLICATION_CREDENTIALS"'
}

@test "with --no-confine, copies of keys go when the last such session ends" {
	local home

	home=$(getent passwd claude-runner | cut -d: -f6)
	alice mkdir -p .claude/ssh
	echo SET-ASIDE | alice tee .claude/ssh/key google.json
	USER_ENV=(CLAUDE_CODE_USE_VERTEX=1 GOOGLE_APPLICATION_CREDENTIALS=/home/alice/google.json)
	open_session --no-confine
	session --no-confine true
	[[ $(inside 'cat ~claude-runner/.ssh/key $GOOGLE_APPLICATION_CREDENTIALS' | xargs) == 'SET-ASIDE SET-ASIDE' ]]
	close_session
	run -1 grep -r SET-ASIDE "$home"
}

@test "what a session leaves in place of the list of those copies is set aside" {
	session --no-confine 'cd ~claude-runner; echo whole >other; ln -sf ../other given/.ledger'
	session --no-confine 'cd ~claude-runner; grep whole other; rm -f given/.ledger; mkfifo given/.ledger'
	session true
}

@test "a link that a session planted brings no file of yours in" {
	echo private | alice tee diary
	alice ln -s "$P/key.json" key.json
	session 'ln -s /home/alice/diary key.json'
	USER_ENV=(CLAUDE_CODE_USE_VERTEX=1 GOOGLE_APPLICATION_CREDENTIALS=/home/alice/key.json)
	run -1 session 'cat $GOOGLE_APPLICATION_CREDENTIALS'
	[[ $output == *"a session could change it"* && $output != *private* ]]
}

@test "set-up offers your own registries, and none that a project names" {
	rm "$OPTIONS"
	alice mkdir -p .config/pip .cargo/registry/index/crates.test-0123 "$P/bin"
	printf '%s\n' 'registry=https://npm.test/x/' '@us:registry=https://scope.test:8443' |
		alice tee .npmrc
	printf '[global]\nindex-url = https://me:pw@pip.test/simple\n' | alice tee .config/pip/pip.conf
	echo '{"dl": "https://files.test/crates"}' |
		alice tee .cargo/registry/index/crates.test-0123/config.json
	echo registry=https://bad.test | alice tee "$P/.npmrc"
	printf '#!/bin/sh\ntouch /tmp/ran\n' | alice tee "$P/bin/npm"
	chmod +x "$P/bin/npm"
	alice_in "$P" ANTHROPIC_API_KEY=dummy "PATH=$P/bin:/usr/local/bin:/usr/bin" \
		claude-safe-install --yes </dev/null
	[ ! -e /tmp/ran ]
	run -0 allowed
	for host in github.com npm.test scope.test:8443 pip.test crates.test files.test; do
		[[ "$output " == *" $host "* ]]
	done
	run ! grep -e bad.test -e :pw "$OPTIONS"
}
