#!/usr/bin/env bats
# claude-safe-allow opens hosts and ports to a running session, and keeps options.
# shellcheck disable=SC2016

load helpers
load access
load network

setup_file() {
	prepare_wall
	serve far web "$FAR" 80
	serve mine web 127.0.0.1 5001
}

setup() {
	new_project
	grant .
}

teardown() {
	close_session
	stop_terminal
	stop_mock
}

allow() { alice_in "$P" claude-safe-allow "$@" </dev/null; }
GET='curl -so /dev/null -m 20 -w "%{http_code}"'
gets() { [[ $(inside "$GET $2 || true") == "$1" ]]; }

@test "the real Claude Code is refused a host, you allow it from a second terminal, and its next try works" {
	alice sh -c 'echo "$1" >.claude.json' sh \
		"{\"projects\": {\"$P\": {\"hasTrustDialogAccepted\": true}}}"
	start_mock "$(call Bash command 'curl -s a.ok.test')" \
		"$(call Bash command 'timeout 50 sh -c "until [ -e again ]; do sleep 0.05; done"')" \
		"$(call Bash command "$GET a.ok.test")"
	start_terminal "$P"
	type_line 'claude-safe go --permission-mode default --allowedTools Bash'
	eventually call_result 0
	[[ $(call_result 0) == *'claude-safe-allow a.ok.test'* ]]
	terminal new-window -c "$P" env 'PS1=second$ ' HISTFILE= bash --norc
	type_line 'claude-safe-allow a.ok.test && touch again'
	eventually call_result 2
	[[ $(call_result 2) == 200 ]]
	terminal select-window -l
	run ! screen_has 'open to 1'
}

@test "a host opens at once, to this project's sessions alone, and is not kept" {
	open_session
	gets 403 a.ok.test
	run -1 alice claude-safe-allow a.ok.test
	gets 403 a.ok.test
	allow a.ok.test
	gets 200 a.ok.test
	gets 403 b.ok.test
	close_session
	[[ $(<"$SAID") == *'refused b.ok.test:80; to allow it: claude-safe-allow --save b.ok.test'* ]]
	[[ $(session "$GET a.ok.test" 2>/dev/null) == 403 ]]
}

@test "an opened host outlives a change of the options file, and --remove closes it" {
	open_session
	allow a.ok.test
	set_options 'network-allow b.ok.test'
	eventually gets 200 b.ok.test
	set_options ''
	gets 200 a.ok.test
	allow --remove a.ok.test
	gets 403 a.ok.test
}

@test "each of two sessions gains it" {
	start_session "until [ -e go ]; do sleep 0.05; done; $GET a.ok.test >got"
	local first=$SESSION

	open_session
	run -0 allow a.ok.test
	[[ $output == *'2 running sessions'* ]]
	gets 200 a.ok.test
	you 'touch go'
	eventually grep -qs 200 "$P/got"
	you 'touch stop'
	wait "$first"
}

@test "--forward reaches a server of yours" {
	open_session
	gets 000 localhost:5001
	allow --forward 5001
	gets 200 localhost:5001
}

@test "--publish reaches a server in the session" {
	open_session
	inside 'python3 -m http.server 6001 >/dev/null 2>&1 &'
	eventually gets 200 localhost:6001
	run ! curl -fs localhost:6001/README
	allow --publish 6001
	[[ $(curl -fs -m 20 localhost:6001/README) == hello ]]
}

@test "a port that is taken is named to you, and not on the session's screen" {
	open_session
	inside 'python3 -m http.server 6002 >/dev/null 2>&1 &'
	eventually gets 200 localhost:6002
	run -1 allow --forward 6002
	[[ $output == *'6002'*'Address already in use'* ]]
	run -1 allow --publish 5001
	[[ $output == *'5001'*'Address already in use'* && $(wc -l <"$SAID") == 1 ]]
	allow --forward 5001
	gets 200 localhost:5001
}

@test "--save during a session says in one line that it is kept and open" {
	open_session
	run -0 allow --save a.ok.test
	[[ $output == "claude-safe-allow: network-allow a.ok.test: kept for each new session in $P, and open to 1 running session" ]]
}

@test "it refuses what a launch refuses, and then opens and keeps nothing" {
	local words

	open_session
	for words in '*' 'http://a.ok.test/' '--forward 80' '--publish 31280' '--folder /home/alice' \
		'--folder /home/alice/.config/claude-safe' '--folder /nowhere' --bash '--max-memory 4' '--profile none' \
		'--env none' '--no-account --no-confine' '--forward 5000 --publish 5000' '--pass-env SSH_AUTH_SOCK'; do
		read -ra words <<<"$words"
		run -1 allow --save b.ok.test "${words[@]}"
	done
	gets 403 b.ok.test
	[[ -z $(allow --list 2>/dev/null) ]]
	allow --save b.ok.test
	gets 200 b.ok.test
}

@test "a launch that fails names the kept options, and their file" {
	alice mkdir gone
	allow --save --folder ../gone
	run -3 session 'exit 3'
	[[ $output != *kept* ]]
	alice rmdir gone
	run -125 session true
	[[ $output == *'cannot allow'*"kept in /home/alice/.config/claude-safe/projects/${P##*/}-"*'--allow /home/alice/gone'*--remove* ]]
	run -1 allow --save a.ok.test
	[[ $output == *'would refuse that: cannot allow'*'kept in'* ]]
	allow --remove --allow /home/alice/gone
	session true
}

@test "--save keeps a host for this project, in your configuration alone" {
	run -1 allow a.ok.test
	[[ $output == *'no session is running'*--save* ]]
	allow --save a.ok.test
	[[ $(you 'mkdir sub; cd sub; claude-safe-allow --list') == '--network-allow a.ok.test' ]]
	[[ $(session "$GET a.ok.test" 2>/dev/null) == 200 && -z $(you 'git status --short') ]]
	[[ $(P=/home/alice/p session "$GET a.ok.test" 2>/dev/null) == 403 ]]
	allow --remove a.ok.test
	[[ $(session "$GET a.ok.test" 2>/dev/null) == 403 ]]
	run -1 allow --remove a.ok.test
}

@test "any launcher option can be kept, and the command line overrules it" {
	run -1 allow --max-open-files 100
	allow --save --max-open-files 100 --pass-env MINE --no-undo
	allow --save --max-open-files=200
	[[ $(allow --list | xargs) == '--pass-env MINE --no-undo --max-open-files 200' ]]
	[[ $(you 'MINE=yes claude-safe --bash "echo \$MINE \$(ulimit -n)"' 2>/dev/null) == 'yes 200' ]]
	[[ $(session --max-open-files 300 'ulimit -n' 2>/dev/null) == 300 ]]
	allow --remove --max-open-files
	[[ $(allow --list | xargs) == '--pass-env MINE --no-undo' ]]
}

@test "a name that looks like a comment or another line stays a name" {
	local name

	for name in 'a #b' '"q" #x' ' end '; do
		alice mkdir "/home/alice/$name"
		allow --save --folder "../$name" --read-only
		session "ls '../$name'"
		allow --remove --folder "../$name"
	done
	alice mkdir $'/home/alice/x\nno-confine'
	run -1 allow --save --folder $'../x\nno-confine'
	[[ $output == *'cannot be written'* && -z $(allow --list 2>/dev/null) ]]
}

@test "your own edits of the project's file are kept, however you saved it" {
	local file

	allow --save a.ok.test
	file=$(grep -l "$P\$" /home/alice/.config/claude-safe/projects/*)
	printf '\xef\xbb\xbf# mine\r\nNetwork-Allow = ok.test  \r\nnetwork-allow a.ok.test' >"$file"
	allow --save b.ok.test
	allow --remove ok.test
	[[ $(allow --list | xargs) == '--network-allow a.ok.test --network-allow b.ok.test' ]]
	grep -q '# mine' "$file"
	echo nonsense >>"$file"
	run -1 allow --save ok.test
	[[ $output == *"$file:"*nonsense* ]]
}

@test "with no argument and no terminal, it lists the refusals with their commands" {
	open_session
	gets 403 a.ok.test
	gets 403 b.ok.test:81
	allow a.ok.test
	eventually eval '[[ $(allow) == "refused b.ok.test:81; to allow it: claude-safe-allow b.ok.test:81" ]]'
	close_session
	[[ $(allow) == *'claude-safe-allow --save b.ok.test:81'* ]]
}

@test "at a terminal it asks about each: for now, for good, or not" {
	open_session
	inside 'curl -s a.ok.test b.ok.test ok.test'
	eventually eval '[[ $(allow | wc -l) == 3 ]]'
	start_terminal "$P"
	type_line 'claude-safe-allow; echo "status $?"'
	for answer in a.ok.test:y b.ok.test:s ok.test:n; do
		wait_for_text "Allow ${answer%:*}?"
		type_line "${answer#*:}"
	done
	wait_for_text 'status 0'
	gets 200 a.ok.test
	gets 200 b.ok.test
	gets 403 ok.test
	[[ $(allow --list) == '--network-allow b.ok.test' ]]
}

@test "after the session it asks whether to keep each, and the default is no" {
	run -0 session 'curl -s a.ok.test b.ok.test'
	[[ $output == *'refused 2 hosts'*claude-safe-allow* ]]
	start_terminal "$P"
	type_line claude-safe-allow
	wait_for_text 'Allow b.ok.test in'
	press Enter
	wait_for_text 'Allow a.ok.test in'
	type_line y
	wait_for_text 'kept for'
	[[ $(allow --list) == '--network-allow a.ok.test' ]]
}

@test "no session can open anything to itself" {
	local wall

	for wall in --skip-checks --no-account; do
		open_session "$wall"
		run ! inside 'claude-safe-allow a.ok.test'
		[[ $output == *'ask the user'* ]]
		inside "env -u CLAUDE_SAFE HOME=/home/alice claude-safe-allow --save a.ok.test || true"
		gets 403 a.ok.test
		[[ -z $(allow --list 2>/dev/null) ]]
		allow a.ok.test
		gets 200 a.ok.test
		close_session
	done
}

@test "a launch refuses a project's file that is a link into the project" {
	local file

	allow --save a.ok.test
	file=$(grep -l "$P\$" /home/alice/.config/claude-safe/projects/*)
	session true
	you "mv '$file' options; ln -s '$P/options' '$file'"
	run -125 session true
	[[ $output == *'could give itself more access'* ]]
}

@test "a host that is named like an option never becomes advice" {
	run -0 session 'curl -s http://--network-unrestricted/ http://a--b.ok.test/'
	[[ $output == *'--save a--b.ok.test'* && $output != *'allow --network'* && $output != *'save --network'* ]]
}

@test "the folder of a whitelist is not opened for writing" {
	alice sh -c 'mkdir -p lists; echo "b\.ok\.test" >lists/hosts'
	run -125 session --network-whitelist ../lists/hosts --allow ../lists true
	open_session --network-whitelist ../lists/hosts
	run -1 allow --folder ../lists
	allow --folder ../lists --read-only
	gets 200 b.ok.test
}

@test "a folder that is kept again, the other way, is kept once" {
	alice mkdir -p twice
	allow --save --folder ../twice --read-only
	allow --save --folder ../twice
	[[ $(allow --list) == '--allow /home/alice/twice' ]]
	allow --remove --folder ../twice --read-only
	[[ -z $(allow --list 2>/dev/null) ]]
}

@test "a guess at the wrong option is answered with the right one" {
	run -0 allow --save localhost:5001
	[[ $output == *'use --forward 5001'* ]]
	run -125 safe --folder .. --bash true
	[[ $output == *'use --allow or --ro-allow'* ]]
	session --forward 5001 'curl -fsS localhost:5001'
}
