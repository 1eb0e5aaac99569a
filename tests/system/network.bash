# For the tests of the network wall: `load network`, after `load helpers`.
# Every server and name here is the test's own.

OPTIONS=/home/alice/.config/claude-safe/config
# This host, and a second namespace that stands for the internet.
NEAR=192.0.2.1
FAR=192.0.2.2
LOGS=/srv/logs

far() { ip netns exec far "$@"; }

make_network() {
	mkdir -p "$LOGS"
	ip netns add far
	ip link add near type veth peer name eth0 netns far
	ip address add "$NEAR/24" dev near
	ip link set near up
	far ip address add "$FAR/24" dev eth0
	far ip link set eth0 up
	far ip link set lo up
	echo 'hosts: files' >>/etc/nsswitch.conf
	sed -i '/^hosts:/s/.*/hosts: files/' /etc/nsswitch.conf
	cat >>/etc/hosts <<-END
		$FAR a.ok.test b.ok.test ok.test notok.test ok.test.bad.test bad.test
		$FAR api.test proxy.test api.anthropic.com platform.claude.com
		$NEAR own.ok.test
		127.0.0.1 loop.ok.test
	END
}

# With an account, a project, and no options.
prepare_wall() {
	make_network
	granted_project
	set_options ''
}

set_options() { printf '%s\n' "$@" | alice tee "$OPTIONS" >/dev/null; }

# serve NAME KIND ADDRESS PORT [ARGUMENT...]: see servers.py. Logs to $LOGS/NAME.
serve() {
	local name=$1 where=()

	[[ $3 != "$FAR" ]] || where=(ip netns exec far)
	"${where[@]}" python3 "$BATS_TEST_DIRNAME/../servers.py" "${@:2:3}" \
		"$LOGS/$name" "${@:5}" >"$LOGS/$name.errors" 2>&1 3>&- &
	echo $! >>"$LOGS/pids"
	eventually test -f "$LOGS/$name"
}

# make_certificate NAME...: /srv/ca.pem to trust, and /srv/server.pem to serve.
make_certificate() {
	local names

	names=$(printf 'DNS:%s,' "$@")
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
		-subj /CN=test -addext "subjectAltName=${names%,}" \
		-keyout /srv/key.pem -out /srv/ca.pem 2>/dev/null
	cat /srv/ca.pem /srv/key.pem >/srv/server.pem
}

# start_session [OPTION...] SCRIPT: in the background, until stop_session.
start_session() {
	rm -f "$P"/{started,stop}
	session "${@:1:$#-1}" "{ set +e; ${*: -1}
		} & touch started; until [ -e stop ]; do sleep 0.05; done" \
		>"$LOGS/session" 2>&1 3>&- &
	SESSION=$!
	eventually test -e "$P/started"
}

stop_session() {
	[[ -n ${SESSION:-} ]] || return 0
	alice touch "$P/stop"
	wait "$SESSION" || true
	SESSION=
	cat "$LOGS/session"
}

# bats would wait for them.
teardown_file() { [[ ! -f $LOGS/pids ]] || xargs kill <"$LOGS/pids"; }
