#!/usr/bin/env bats
# shellcheck disable=SC2016
# What a session sees in place of a denied file.

load helpers
load access

setup_file() { install_runner; }
setup() {
	new_project
	you 'echo KEY=TOPSECRET >.env; echo KEY=example >.env.example'
	grant .
}
teardown() {
	close_session
	stop_mock
}

@test "it starts as the example beside the file, or else empty, also with no account" {
	you 'mkdir sub; echo TOPSECRET | tee sub/.env >sub/wp-config.php; echo sample >sub/wp-config-sample.php
		echo wp-config.php >deny-paths.conf'
	for wall in "" --no-account; do
		run -0 --separate-stderr session ${wall:+"$wall"} 'cat .env sub/.env sub/wp-config.php'
		[ "$output" = $'KEY=example\nsample' ]
	done
}

@test "an example that is denied itself stays out of it, also with no account" {
	you 'echo TOPSECRET >.env.example; echo .env.example >deny-paths.conf'
	for wall in "" --no-account; do
		session ${wall:+"$wall"} 'cat .env; test ! -s .env'
	done
}

@test "it follows the example until a session edits it, and then lasts" {
	session 'grep example .env'
	you 'echo KEY=newer >.env.example'
	run -0 session 'grep newer .env'
	[[ $output != *edited* ]]
	run -0 safe --bash 'cat >.env <<<KEY=dev'
	[[ $output == *"edited its stand-in for $P/.env"* ]]
	you 'echo KEY=newest >.env.example'
	run -0 session 'grep dev .env'
	[[ $output != *edited* && $(<"$P/.env") == KEY=TOPSECRET ]]
}

@test "it comes back after you save the file, and moves with its folder" {
	you 'mkdir a; echo TOPSECRET >a/.env'
	open_session
	inside 'echo dev >a/.env; echo dev >.env; mv a b'
	you 'echo KEY=ROTATED >new; mv new .env'
	eventually inside 'grep dev .env'
	inside 'grep dev b/.env'
}

@test "a denied folder stays closed" {
	you 'mkdir vault; echo TOPSECRET >vault/a; echo vault/ >deny-paths.conf'
	session 'cat .env'
	refused session 'ls vault'
	refused session --no-account 'cat vault/a'
}

@test "a grant by name takes it away from a running session" {
	open_session
	covered inside .env
	grant .env
	eventually inside 'grep TOPSECRET .env'
}

@test "status says what the session sees" {
	you 'echo TOPSECRET >id_rsa'
	[[ $(you 'claude-safe-access-status --why .env') == *"stand-in, which starts as $P/.env.example."* ]]
	[[ $(you 'claude-safe-access-status --why id_rsa') == *'stand-in, which starts empty'* ]]
	[[ $(you 'claude-safe-access-status --why README') != *stand-in* ]]
}

@test "Claude's Read and Edit use it" {
	start_mock "$(call Read file_path "$P/.env")" \
		"$(call Edit file_path "$P/.env" old_string example new_string dev)" "$(call Bash command 'cat .env')"
	safe "${CLAUDE_GO[@]}"
	[[ $(call_result 0) == *KEY=example* && $(call_result 2) == *KEY=dev* ]]
	[[ $(<"$P/.env") == KEY=TOPSECRET ]]
}

@test "a token in .npmrc is denied, and npm keeps its other settings" {
	you 'printf "registry=https://r.test/\r\n//r.test/:_authToken=TOPSECRET\r\nsave-exact=true\r\n" >.npmrc
		mkdir plain; echo fund=false >plain/.npmrc; echo {} >package.json'
	run -0 --separate-stderr session 'cat .npmrc; npm config get registry; echo x=1 >new; mv new plain/.npmrc'
	[ "$output" = $'registry=https://r.test/\nsave-exact=true\nhttps://r.test/' ]
	you 'claude-safe-restrict-access .npmrc'
	session 'test -r .npmrc -a ! -s .npmrc'
}

@test "so is one that you add to a session's .npmrc" {
	open_session
	inside 'echo fund=false >.npmrc'
	eventually you 'echo //r.test/:_authToken=TOPSECRET >>.npmrc'
	eventually covered inside .npmrc
	[ "$(inside 'cat .npmrc')" = fund=false ]
}

@test "Vite builds and Vitest passes on it" {
	you 'echo VITE_KEY=TOPSECRET >.env; echo VITE_KEY=example >.env.example
		mkdir node_modules; ln -s /opt/claude-safe-tests/node_modules/{vite,vitest} node_modules
		echo "<script type=module src=/main.js></script>" >index.html
		echo "console.log(import.meta.env.VITE_KEY)" >main.js
		echo "import { expect, test } from \"vitest\"
			test(\"key\", () => expect(import.meta.env.VITE_KEY).toBe(\"example\"))" >key.test.js'
	session 'node node_modules/vite/bin/vite.js build; node node_modules/vitest/vitest.mjs run
		grep -r example dist; ! grep -rs TOPSECRET . ~ /tmp'
}

@test "python-dotenv loads it" {
	you 'echo "import dotenv, os; dotenv.load_dotenv(); print(os.environ[\"KEY\"])" >app.py'
	run -0 --separate-stderr session '/usr/bin/python3 app.py'
	[[ $output == example && $(you '/usr/bin/python3 app.py') == TOPSECRET ]]
}
