# One login serves every project. The login service is a mock on this host.

load helpers
load daily

WWW=/srv/login
Q=/home/alice/q

setup_file() {
	granted_project
	make_project $Q
	alice claude-safe-grant-access $Q
	put .config/claude-safe/config 'network-allow 127.0.0.1:443'
	mkdir $WWW
	echo '127.0.0.1 platform.claude.com api.anthropic.com' >>/etc/hosts
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=login \
		-addext subjectAltName=DNS:platform.claude.com,DNS:api.anthropic.com \
		-keyout $WWW/key.pem -out $WWW/cert.pem
}

setup() {
	python3 "$BATS_TEST_DIRNAME/../login_server.py" $WWW >$WWW/log 2>&1 3>&- &
	server=$!
	eventually grep -q listening $WWW/log
	start_mock
	USER_ENV+=(ANTHROPIC_API_KEY= "NODE_EXTRA_CA_CERTS=$WWW/cert.pem")
}

teardown() {
	cat $WWW/log
	kill "$server"
	wait "$server" || true
	stop_terminal
	stop_mock
}

# log_in FOLDER OPTIONS: as a person does, by pasting a code.
log_in() {
	start_terminal "$1"
	type_line "claude-safe $2; echo ended \$?"
	wait_for_text 'Paste code'
	type_line code#state
	wait_for_text 'ended 0'
}

# sent HEADER FOLDER: what a session there sends the API.
sent() {
	alice_in "$2" claude-safe -p go </dev/null >&2 &&
		jq -rs --arg name "$1" 'map(select(.method == "POST"))[-1].headers[$name]' "$MOCK/requests"
}

@test "a subscription's login serves each project, also once one has refreshed it" {
	echo 'user:inference user:profile' >$WWW/scope
	echo 1 >$WWW/lifetime
	run ! safe auth status
	log_in /home/alice '--no-project auth login'
	echo 36000 >$WWW/lifetime
	issued=$(grep -c oauth/token $WWW/log)
	[[ $(sent authorization "$P") == "Bearer access-$((issued + 1))" ]]
	[[ $(sent authorization $Q) == "Bearer access-$((issued + 1))" ]]
	safe auth logout
	run ! alice_in $Q claude-safe auth status
}

@test "so does a Console login" {
	echo 'org:create_api_key user:profile' >$WWW/scope
	echo 36000 >$WWW/lifetime
	log_in $Q 'auth login --console'
	[[ $(sent x-api-key "$P") == console-key ]]
	[[ $(sent x-api-key $Q) == console-key ]]
	safe auth logout
	run ! alice_in $Q claude-safe auth status
}
