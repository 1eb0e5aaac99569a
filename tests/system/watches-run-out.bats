#!/usr/bin/env bats
# shellcheck disable=SC2016
# With more folders than inotify watches, secrets stay denied.

load helpers
load access
load faults

setup_file() { install_runner; }

@test "old and new secrets are denied, and the launcher says what to raise" {
	new_project
	you 'mkdir -p old/deep plain/deep; echo SECRET >old/deep/.env'
	grant .
	traced -e trace=inotify_add_watch -e inject=inotify_add_watch:error=ENOSPC:when=3+ \
		claude-safe --bash 'touch ready; until [ -e go ]; do sleep 0.05; done
			echo made >plain/deep/made; cat README plain/deep/made
			grep -r SECRET old plain' >"$BATS_TEST_TMPDIR/said" 2>&1 &
	eventually test -e "$P/ready"
	you 'echo SECRET >plain/deep/.env; mkdir plain/deep/new; echo SECRET >plain/deep/new/.env
		echo SECRET >old/deep/draft; mv old/deep/draft old/deep/.env
		echo later >plain/deep/text; touch go'
	wait $! || true
	run cat "$BATS_TEST_TMPDIR/said"
	[[ $output == *fs.inotify.max_user_watches*$'hello\nmade\n'* && $output != *SECRET* ]]
	[[ $output == *'plain/deep/.env: Permission denied'* ]]
	[[ -z $(find "$P" ! -user alice) ]]
	session 'grep later plain/deep/text'
	covered session plain/deep/new/.env
}

@test "with no inotify at all, it refuses and says what to raise" {
	new_project
	grant .
	run -125 traced -e trace=inotify_init1 -e inject=inotify_init1:error=EMFILE claude-safe --bash true
	[[ $output == *fs.inotify.max_user_instances* ]]
	session true
}
