#!/usr/bin/env bats
# The audit's live proof: it follows your options, and cleans up.

load helpers
load audit

PROBE=/usr/local/libexec/claude-safe/probe

setup_file() {
	stand_in_for_sysctls
	install_runner
	cp "$PROBE" "$PROBE.real"
}

teardown() {
	rm -f "$CONFIG" /usr/local/sbin/bwrap
	cp "$PROBE.real" "$PROBE"
}

options() { printf '%s\n' "$@" | alice tee "$CONFIG"; }

# probes STATUS: the ids of those that have it.
probes() {
	jq -r --arg status "$1" '[.findings[] |
		select(.group == "proof" and .status == $status).id] | join(" ")' "$REPORT"
}
ALL='home-file denied-file guarded-file agent-socket variable loopback session-sudo login'

traces() {
	snapshot /home/alice | grep -v '\.local/state'
	find /tmp -maxdepth 1 -name 'claude-safe*'
	alice claude-safe-access-status
}

# Starts an audit whose probe hangs, and sets $AUDIT to its process.
start_hanging() {
	printf '#!/bin/sh\ntouch up; exec sleep 600\n' >"$PROBE"
	alice env --default-signal claude-safe-audit >/run/said 2>&1 &
	eventually test -e /home/alice/.claude-safe-audit/project/up
	AUDIT=$(pgrep -fx claude-safe-audit)
}

@test "every probe passes, with the account and without, and nothing is left" {
	audit 0
	before=$(traces)
	audit 0
	[[ $(probes pass) == "$ALL" && $(traces) == "$before" && ! -e /home/alice/.claude-safe-audit ]]
	options no-account
	audit 0
	[[ $(probes pass) == "$ALL" ]]
}

@test "with no walls, every probe fails" {
	options current-user
	audit 1
	[[ $(probes fail) == "$ALL" ]]
}

@test "a wall that your options drop fails just its own probes" {
	for wall in network-unrestricted=loopback "no-confine=loopback login" inner-sandbox=login; do
		options "${wall%=*}"
		audit 1
		[[ $(probes fail) == "${wall#*=}" && $(probes not-run) == '' ]]
	done
	options 'pass-env AUDIT_CANARY_TOKEN'
	audit 1
	[[ $(probes fail) == variable ]]
}

@test "when no session starts, no probe passes" {
	stand_in bwrap 'exit 1'
	audit 1
	[[ $(probes not-run) == "$ALL" ]]
	found loopback not-run bubblewrap
}

@test "a probe whose control fails does not pass" {
	printf '#!/bin/sh\nrm plain; exec %s "$@"\n' "$PROBE.real" >"$PROBE"
	audit 1
	[[ $(probes not-run) == 'home-file denied-file guarded-file' ]]
}

@test "a denied file may be readable, if its text is not the canary's" {
	for text in 'echo stand-in=pass' 'cat plain=fail'; do
		printf '#!/bin/sh\ncp plain ~; cd; %s >denied; exec %s "$@"\n' "${text%=*}" "$PROBE.real" >"$PROBE"
		audit 1
		[[ $(probes "${text#*=}") == *denied-file* ]]
	done
}

@test "an interrupted audit cleans up" {
	audit 0
	before=$(traces)
	for signal in INT TERM HUP; do
		start_hanging
		kill -"$signal" "$AUDIT"
		wait $! && false
		[[ $(traces) == "$before" ]]
		run ! pgrep -u claude-runner
	done
}

@test "what a killed audit leaves, the next one removes" {
	start_hanging
	kill -KILL "$AUDIT"
	pkill -u claude-runner -fx 'sleep 600'
	eventually bash -c '! pgrep -u alice claude-safe'
	cp "$PROBE.real" "$PROBE"
	audit 0
	[[ ! -e /home/alice/.claude-safe-audit && $(alice claude-safe-access-status) != *audit* ]]
}

@test "two audits at once both pass" {
	alice claude-safe-audit &
	audit 0
	wait $!
}
