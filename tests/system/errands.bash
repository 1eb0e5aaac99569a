# For the tests of --fetch, --push, --sign and --paste: `load errands`.
# shellcheck disable=SC2016

load helpers
load access
load network

allow() { alice_in "$P" claude-safe-allow "$@" </dev/null; }
logged() { alice claude-safe-log | grep -E -- "$1"; }

# In the background, until the file's tests have ended.
keep_running() {
	mkdir -p "$LOGS"
	"$@" >>"$LOGS/servers" 2>&1 3>&- &
	echo $! >>"$LOGS/pids"
}

# An agent of alice's with this key. Use it through AGENT.
AGENT=SSH_AUTH_SOCK=/home/alice/agent
start_agent() {
	keep_running setpriv --reuid alice --regid alice --init-groups ssh-agent -D -a "${AGENT#*=}"
	eventually test -S "${AGENT#*=}"
	alice "$AGENT" ssh-add -q "$1"
}

# Fails if a session finds the text in its environment, its processes or its files.
# The script's own copy of the text is broken up by brackets.
is_not_inside() {
	inside "! { env; git config --list; cat /proc/[0-9]*/{environ,cmdline}; } 2>&1 | grep -a '[${1:0:1}]${1:1}' &&
		! grep -rs '[${1:0:1}]${1:1}' ~ /tmp /run /home"
}
