#!/usr/bin/env bats
# Each of the audit's checks of the host, with the thing broken.

load helpers
load audit
load faults

setup_file() {
	stand_in_for_sysctls
	install_runner
}

teardown() { all_is_well; }

@test "the report of a sound host fits on one screen" {
	run -0 alice claude-safe-audit --strict
	((${#lines[@]} <= 24 && $(wc -L <<<"$output") <= 80))
	[[ ${lines[-1]} == *" passed, 0 warnings, 0 failed, 0 not run" ]]
}

@test "every id is in the manual" {
	audit 0
	for id in $(jq -r '.findings[].id' "$REPORT"); do
		grep -Eq "^\.It Li (.* )?$id( |$)" man/claude-safe-audit.1.in
	done
}

@test "an unknown option is refused" {
	run -2 alice claude-safe-audit --jsn
	[[ $output == *--jsn* ]]
}

@test "ptrace_scope 0 is a warning with its fix, and a failure only under --strict" {
	echo 0 >/mnt/kernel/yama/ptrace_scope
	run -0 alice claude-safe-audit
	[[ $output == *"warning ptrace-scope: "*"fix: run claude-safe-install"* ]]
	warns ptrace-scope
	echo 1 >/mnt/kernel/yama/ptrace_scope
}

@test "user namespaces that are off are a failure" {
	echo 0 >/mnt/kernel/unprivileged_userns_clone
	fails user-namespaces sysctl
	rm /mnt/kernel/unprivileged_userns_clone
}

@test "unprotected links are a warning" {
	for setting in protected_{hard,sym}links; do
		echo 0 >"/mnt/fs/$setting"
		warns protected-links "$setting=1"
		echo 1 >"/mnt/fs/$setting"
	done
}

@test "a kernel without Landlock is a warning, and no more" {
	P=/home/alice traced -e trace=landlock_create_ruleset \
		-e inject=landlock_create_ruleset:error=ENOSYS claude-safe-audit --json >"$REPORT"
	found landlock warn lsm=
}

@test "AppArmor restricts user namespaces, and our profile is not loaded" {
	echo 1 >/mnt/kernel/apparmor_restrict_unprivileged_userns
	fails apparmor claude-safe-install
	rm /mnt/kernel/apparmor_restrict_unprivileged_userns
}

@test "a missing program" {
	without bwrap fails bubblewrap
	without sudo fails sudo
	without socat warns programs socat
	mv /usr/local/bin/claude{,.away}
	fails claude
	mv /usr/local/bin/claude{.away,}
}

@test "an old program" {
	stand_in bwrap '[ "$1" != --version ] || exec echo bubblewrap 0.4.1; exec /usr/bin/bwrap "$@"'
	fails versions "upgrade bwrap to 0.6.1"
	rm /usr/local/sbin/bwrap
}

@test "an editor that starts Claude without the wrapper" {
	settings=/home/alice/.config/Code/User/settings.json
	wrapper='"claudeCode.claudeProcessWrapper": "/usr/local/bin/claude-safe"'
	alice mkdir -p .vscode/extensions/anthropic.claude-code-2.1.0 "${settings%/*}"
	warns editors "$wrapper in $settings"
	for text in "{ // $wrapper"$'\n}' "{ /* $wrapper */ }" "{ ${wrapper/-safe/} }" "{ $wrapper"; do
		echo "$text" >"$settings"
		warns editors "$wrapper"
	done
	echo "{ $wrapper, \"claudeCode.useTerminal\": true }" >"$settings"
	warns editors "terminal mode"
	printf '\xef\xbb\xbf{\r\n "a": ["x//\\",]", ], // mine\r\n %s, /* end */\r\n}' "$wrapper" >"$settings"
}
