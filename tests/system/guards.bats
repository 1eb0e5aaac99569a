#!/usr/bin/env bats
# shellcheck disable=SC2016
# Nothing that a session writes is run by your tools until you accept it.

load guards

@test "git's own hooks and config are pinned, and your hooks still run inside" {
	you 'printf "#!/bin/sh\necho hook ran\n" >.git/hooks/pre-commit; chmod +x .git/hooks/*'
	start
	refused inside "$PLANT >.git/hooks/pre-commit"
	refused inside "$PLANT >.git/hooks/post-commit"
	inside "git config core.fsmonitor 'touch $RAN'"
	run -1 grep fsmonitor "$P/.git/config"
	refused inside 'cp .git/config c; mv c .git/config'
	inside 'chmod 666 .git/config || true'
	[ "$(stat -c %A "$P/.git/config" | cut -c9)" = - ]
	refused inside 'mv .git/hooks .git/old'
	refused inside 'mv .git old'
	run -0 inside 'git commit -m x --allow-empty'
	[[ $output == *"hook ran"* ]]
}

@test "the same after you ran git config" {
	start
	you 'git config core.abbrev 9'
	eventually pinned .git/config
	inside 'git config core.abbrev 12'
	refused inside 'rm -f .git/config'
	[ "$(you 'git config core.abbrev')" = 9 ]
}

@test "a new guarded file stays in place, works for the session, and is closed to you" {
	start
	inside 'mkdir .vscode; for f in .envrc .vscode/tasks.json .mcp.json; do echo x >$f; done'
	held .envrc .vscode/tasks.json .mcp.json
	inside 'echo y >>.mcp.json; grep x .envrc .vscode/tasks.json'
	refused bob cat "$P/.mcp.json"
	close_session
	[[ $(tail -n 1 "$SAID") == *"3 held: .envrc, .mcp.json, .vscode/tasks.json; your git cannot"*claude-safe-review ]]
	session 'grep y .mcp.json'
	is_held .envrc .vscode/tasks.json .mcp.json
}

@test "an accepted file can be replaced or removed, but not written in place" {
	you 'echo yours | tee .mcp.json >.exrc'
	start
	refused inside 'echo x >>.mcp.json'
	refused inside 'chmod +x .mcp.json'
	inside 'rm -f .exrc; echo theirs >new; mv -f new .mcp.json'
	held .mcp.json
	[ "$(held_names)" = .mcp.json ]
}

@test "what the tools on the list run is held, and a dependency's own is left alone" {
	local name names=(.claude/skills/x/hooks/hooks.json .claude/skills/x/.claude-plugin/plugin.json
		.claude/agents/a.md mise.toml .config/mise/config.toml .codex/config.toml .gemini/settings.json
		lefthook.yaml .idea/workspace.xml .devcontainer/devcontainer.json rust-toolchain.toml)

	grant .
	session "for name in ${names[*]} {vendor,node_modules}/x/.vscode/settings.json CLAUDE.md; do
		mkdir -p \$(dirname \$name); echo x >\$name; done"
	is_held "${names[@]}"
	[ "$(held_names | wc -w)" = ${#names[@]} ]
	you 'cat {vendor,node_modules}/x/.vscode/settings.json'
}

@test "a dependency's is left alone under a deny list from 0.2.0 too" {
	local list=/home/alice/.config/claude-safe/deny-paths.conf

	cp "$list" /run/list
	cat "$BATS_TEST_DIRNAME/../../data/deny-paths-0.2.0.conf" - <<<'guard: vendor/mine/run' >"$list"
	grant .
	session 'mkdir -p vendor/{x/.vscode,mine}; echo x | tee vendor/x/.vscode/settings.json vendor/mine/run'
	cp /run/list "$list"
	[ "$(held_names)" = vendor/mine/run ]
}

@test "a file or folder of yours that the session moves or links there is held" {
	you 'mkdir docs; echo {} | tee other >docs/tasks.json'
	start
	inside 'mv README .mcp.json; mv docs .vscode; ln other .exrc'
	held .mcp.json .vscode/tasks.json .exrc
	inside 'grep hello .mcp.json'
	review --reject .exrc
	you 'cat other'
}

@test "a link is taken out, and kept for the review" {
	you 'mkdir docs; ln -s docs yours; echo {} >docs/tasks.json'
	start
	inside 'ln -s docs .vscode; mv yours .cursor; mkdir m; ln -s m .config'
	held .vscode .cursor .config
	[ ! -L "$P/.vscode" ]
	review --accept .vscode
	[ "$(readlink "$P/.vscode")" = docs ]
	held docs/tasks.json
}

@test "a secret of yours that is moved to a guarded name does not become the runner's" {
	you 'mkdir app; echo TOPSECRET >app/.env'
	start
	inside 'mkdir -p .claude/skills; mv app .claude/skills/'
	held .claude/skills/app/.env
	eventually covered inside .claude/skills/app/.env
	review --accept
	eventually covered inside .claude/skills/app/.env
	[ "$(you 'cat .claude/skills/app/.env')" = TOPSECRET ]
}

@test "what you save, add or check out stays yours while the session is renaming" {
	you 'echo one >.mcp.json; git add .; git commit -qm One; git switch -qc other
		mkdir -p .vscode .claude/hooks; echo {} | tee .claude/hooks/a >.vscode/settings.json
		git add .; git commit -qm Two; git switch -q main; echo old >~/template; mkdir sub'
	start
	inside '(while sleep 0.05; do touch sub/x; mv sub/x sub/y; done) >/dev/null 2>&1 &'
	you 'git switch -q other; echo two >tmp; mv tmp .mcp.json; echo new >.envrc; mv ~/template sub/.mcp.json
		sed -i s/}/,}/ .vscode/settings.json; echo more >>.vscode/settings.json
		echo true >.git/hooks/pre-push; ln -s pre-push .git/hooks/pre-merge-commit; touch last.env'
	eventually pinned last.env
	for name in .mcp.json sub/.mcp.json .vscode/settings.json .claude/hooks/a; do
		inside "cat $name"
		refused inside "echo >>$name"
	done
	close_session
	[ -z "$(held_names)" ]
	[ "$(you 'cat .mcp.json .envrc sub/.mcp.json .vscode/settings.json .git/hooks/pre-merge-commit' | xargs)" = "two new old {,} more true" ]
}

@test "an .envrc that you save by rename stays yours; the session's .envrc.local is held" {
	you 'echo old >.envrc'
	start
	you 'echo new >.envrc.tmp'
	eventually pinned .envrc.tmp
	you 'mv .envrc.tmp .envrc'
	inside 'echo x >.envrc.local'
	close_session
	[ "$(held_names)" = .envrc.local ]
	[ "$(you 'cat .envrc')" = new ]
}

@test "an accepted file cannot be written under another name and moved back" {
	you 'echo yours >.exrc'
	start
	inside 'mv .exrc away; until [ -w away ]; do sleep 0.01; done; mkfifo /tmp/go
		(exec 5>>away; mv away .exrc; read -r </tmp/go; echo planted >&5; touch /tmp/done) >/dev/null 2>&1 &
		until [ -e .exrc ]; do sleep 0.01; done; echo >/tmp/go; until [ -e /tmp/done ]; do sleep 0.01; done'
	close_session
	run you 'cat .exrc'
	[[ $output == yours || $(held_names) == .exrc ]]
}

@test "what a download ships does not become the project's own" {
	you 'mkdir -p third/party; echo theirs >third/party/.mcp.json'
	start
	inside 'mv third/party/.mcp.json .'
	held .mcp.json
}

@test "a chmod that empties the mask does not leave a held file open" {
	start
	inside 'echo x >.mcp.json'
	held .mcp.json
	inside 'chmod 705 .mcp.json'
	held .mcp.json
	inside 'mkdir -m 700 hidden; ln .mcp.json hidden/other; ln .mcp.json second; chmod 705 hidden/other'
	held .mcp.json
	close_session
	is_held .mcp.json
}

@test "a session that keeps opening one is ended, and the exit says why" {
	grant .
	run -125 session 'echo x >.mcp.json; for n in {1..500}; do chmod 705 .mcp.json; sleep 0.01; done'
	[[ $output == *"session was ended, because it kept opening $P/.mcp.json"* ]]
	is_held .mcp.json
}

kill_monitor() { pkill -9 -n -x claude-safe; }

@test "if the monitor dies, the session ends, the exit says so, and what it planted is held" {
	start
	pkill -STOP -n -x claude-safe
	inside 'mv README .envrc'
	kill_monitor
	local status=0
	wait "$SESSION" || status=$?
	SESSION=
	((status == 125))
	grep 'the monitor of the project died' "$SAID"
	is_held .envrc
}

@test "if the launcher dies too, the next launch compares" {
	you 'echo yours | tee .exrc >other'
	start
	pkill -STOP -x claude-safe
	inside 'mv README .envrc; mv other .mcp.json'
	pkill -9 -x claude-safe
	close_session
	eventually none_running -u claude-runner
	you 'echo more >>.exrc'
	run -0 session true
	[[ $output == *"did not end cleanly"* ]]
	[ "$(held_names)" = ".envrc .mcp.json" ]
	is_held .envrc .mcp.json
	run -0 session true
	[[ $output != *cleanly* ]]
}

@test "an exit that you interrupt still judges guarded files" {
	start
	pkill -STOP -n -x claude-safe
	inside 'mv README .mcp.json'
	pkill -u claude-runner -x bash
	eventually none_running -x sudo
	pkill -INT -o -x claude-safe
	eventually grep -q interrupted "$SAID"
	pkill -CONT -x claude-safe
	held .mcp.json
}

@test "a file written while its folder was closed is found when it opens" {
	start
	inside 'mkdir -m 700 .vscode; echo {} >.vscode/tasks.json; monitor_has_looked
		chmod 755 .vscode'
	held .vscode/tasks.json
}

@test "so is one in a folder that can be entered but not listed" {
	you 'mkdir docs; mkdir -m 311 old; echo {} | tee docs/tasks.json >old/mcp.json'
	start
	inside 'chmod 100 docs; mv docs .vscode; mv old .cursor
		mkdir -m 311 v; echo {} >v/tasks.json; mv v .zed'
	held .vscode/tasks.json .zed/tasks.json .cursor/mcp.json
}

@test "a tree that is too deep to judge fails the exit" {
	grant .
	run -125 session 'python3 -c "
import os
for _ in range(3001): os.mkdir(\"d\"); os.chdir(\"d\")"'
	[[ $output == *"more than 3000 deep"* ]]
	rm -rf "$P/d"
	run -0 session true
	[[ $output == *"did not end cleanly"* ]]
}

@test "the project's deny list binds as accepted, whether it is replaced or removed" {
	you 'printf "plans\ninclude: more.conf\n" >deny-paths.conf; echo notes >more.conf; echo x | tee plans >notes'
	grant .
	session 'rm -f deny-paths.conf more.conf; echo "[" >deny-paths.conf'
	[ "$(held_names)" = "deny-paths.conf more.conf" ]
	session 'cat README; test ! -s plans -a ! -s notes; rm deny-paths.conf'
	covered session plans
	covered session notes
	review --reject
	[ "$(you 'head -n 1 deny-paths.conf; cat more.conf' | xargs)" = "plans notes" ]
	you 'rm deny-paths.conf'
	session 'grep x plans; grep x notes'
}

@test "always-allow answers bind this project's sessions only, with no review" {
	you 'mkdir .claude; echo "{\"env\": {\"A\": \"1\"}}" >.claude/settings.local.json'
	grant .
	session 'cd .claude; jq ".permissions.allow = [\"Bash\"] | .enableAllProjectMcpServers = true" settings.local.json >new
		mv -f new settings.local.json'
	[ -z "$(held_names)" ]
	[ "$(you 'cat .claude/settings.local.json')" = '{"env": {"A": "1"}}' ]
	start_mock "$(call Bash command 'touch allowed')"
	alice_in "$P" claude -p go --permission-mode default </dev/null
	[ ! -e "$P/allowed" ]
	safe -p go --permission-mode default
	[ -e "$P/allowed" ]
	make_project "$P.other"
	P=$P.other
	grant .
	safe -p go --permission-mode default
	[ ! -e "$P/allowed" ]
}

@test "a hook in Claude's local settings is held" {
	grant .
	session 'mkdir .claude; echo "{\"hooks\": {\"SessionStart\": []}}" >.claude/settings.local.json'
	is_held .claude/settings.local.json
}

@test "a new file of yours is born closed at the top and beside a manifest, and open elsewhere" {
	you 'mkdir -p app src; echo {} >app/package.json'
	start
	inside 'mkdir made; monitor_has_looked'
	pkill -STOP -n -x claude-safe
	you 'for folder in . app src made; do echo x >$folder/new; done'
	run inside 'grep -ls x new app/new src/new made/new'
	pkill -CONT -x claude-safe
	[ "$(xargs <<<"$output")" = "src/new made/new" ]
	eventually inside 'echo >>new; echo >>app/new'
}

@test "no signal fails a rename" {
	grant .
	session 'python3 -c "
import os, signal
signal.signal(signal.SIGALRM, lambda *_: None)
signal.setitimer(signal.ITIMER_REAL, 0.0001, 0.0001)
for _ in range(5000): os.rename(\"README\", \"other\"); os.rename(\"other\", \"README\")
signal.setitimer(signal.ITIMER_REAL, 0)"'
}

@test "with no account, accepted files are pinned, and a new one is closed to both sides" {
	you 'echo yours >.exrc'
	open_session --no-account
	refused inside 'rm .exrc'
	you 'echo saved >tmp; mv tmp .exrc'
	inside 'echo theirs >.mcp.json; mkdir -m 311 v; echo {} >v/tasks.json; mv v .zed; git init -q sub'
	held .mcp.json .zed/tasks.json
	eventually pinned .mcp.json
	refused inside 'chmod 644 .mcp.json'
	close_session
	session --no-account true
	[ "$(held_names)" = ".mcp.json .zed/tasks.json" ]
	review --accept .mcp.json
	[ "$(you 'cat .exrc .mcp.json' | xargs)" = "saved theirs" ]
}

@test "with no view, files are held just the same, and so is git's config" {
	start --no-confine
	inside "echo x >.mcp.json; git config core.fsmonitor 'touch $RAN'"
	held .mcp.json .git/config
	your_git_runs_nothing
	review --reject
	you 'git status'
	[ ! -e "$RAN" ]
}

@test "where a filesystem refuses rename flags, holding and the review still work" {
	grant .
	refusing() { traced -e trace=renameat2 -e inject=renameat2:error=EINVAL "$@"; }
	load faults
	refusing claude-safe --bash 'echo x >.mcp.json'
	is_held .mcp.json
	refusing claude-safe-review --accept
	grep INJECTED "$TRACE"
	[ "$(you 'cat .mcp.json')" = x ]
}
