#!/usr/bin/env bats
# Many clients, and clients that stall or vanish, leave the proxy as it was.

load helpers
load network

teardown() { stop_session; }

descriptors() { find "/proc/$proxy/fd" -mindepth 1 | wc -l; }
kilobytes() { awk -v name="$1:" '$1 == name { print $2 }' "/proc/$proxy/status"; }
# Two sockets for control, stderr, the listener, and up to two of libcurl's.
is_idle() { (($(descriptors) <= 6)); }

round() {
	alice touch "$P/go"
	eventually test ! -e "$P/go"
	eventually is_idle
}

@test "500 tunnels at once leave memory and descriptors flat" {
	prepare_wall
	serve web web 127.0.0.1 80
	serve echo echo 127.0.0.1 53
	start_session --network-allow 127.0.0.1 --network-allow 127.0.0.1:53 "
		curl -s --noproxy '' -o warm 127.0.0.1
		while sleep 0.05; do
			[ -e go ] && python3 $BATS_TEST_DIRNAME/../clients.py 127.0.0.1 && rm go
		done"
	eventually test -s "$P/warm"
	proxy=$(pgrep -u claude-runner -x proxy)
	round
	first=$(kilobytes VmHWM)
	for _ in 1 2 3 4; do round; done
	echo "peak: $first kB, then $(kilobytes VmHWM) kB"
	(($(kilobytes VmHWM) < 100000))
	(($(kilobytes VmRSS) < first + 8000))
}
