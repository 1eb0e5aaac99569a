# Making, changing and removing environments, on an image with no C library.
# shellcheck disable=SC2016

load helpers
load setup
load environments

setup_file() {
	make_tiny
	make_project "$P"
	remember_host
	install_runner
	alice claude-safe-grant-access "$P"
	envs create tiny --from "$TINY" --yes
	in_root tiny 'echo first >/note'
}

teardown() {
	stop_mock
	[[ ! -f /run/registry.pid ]] || kill "$(</run/registry.pid)"
	rm -f /usr/local/bin/du /run/registry.pid /etc/containers/registries.conf.d/test.conf
}

note_is() { [[ $(safe --env tiny --bash 'echo "$(</note)"') == "$1" ]]; }

@test "--discard and a failing shell save nothing" {
	in_root tiny --discard 'echo second >/note'
	run -7 in_root tiny 'echo third >/note; exit 7'
	note_is first
	is_tidy
}

# du runs in the middle of a save.
@test "a failed save and a killed one leave the image as it was" {
	printf '#!/bin/sh\nexit 1\n' >/usr/local/bin/du
	chmod 755 /usr/local/bin/du
	run -1 in_root tiny 'echo second >/note'
	[[ $output == *'du failed, and nothing was changed'* ]]
	is_tidy
	printf '#!/bin/sh\nkill -s KILL $PPID\n' >/usr/local/bin/du
	run -1 in_root tiny 'echo third >/note'
	[[ $output == *'ended early'* ]]
	note_is first
	run ! is_tidy
	rm /usr/local/bin/du
	in_root tiny :
	is_tidy
}

@test "a running session keeps its tree" {
	safe --env tiny --bash ': >started; until [[ -e stop ]]; do read -t 0.1 <> <(:); done
		echo "$(</note)" >seen' 3>&- &
	eventually test -e "$P/started"
	in_root tiny 'echo second >/note'
	alice touch "$P/stop"
	wait $!
	[[ $(<"$P/seen") == first ]]
	note_is second
}

@test "the root shell has a terminal, and only one is open at a time" {
	start_terminal
	type_line 'claude-safe-env root-shell tiny'
	wait_for_text '# '
	run -1 in_root tiny :
	[[ $output == *'has a root shell open'* ]]
	type_line 'echo typed >/note; exit'
	wait_for_text 'saved tiny'
	stop_terminal
	note_is typed
}

@test "Claude, its ripgrep and the ssh connector run without the image's libc" {
	start_mock "$(call Bash command 'echo "$(</note)"')" "$(call Grep pattern hello)"
	safe --env tiny "${CLAUDE_GO[@]}"
	[[ $(call_result 0) == typed && $(call_result 1) == *README* ]]
	run ! safe --env tiny --bash 'while read -r key words; do
		[[ $key != ProxyCommand ]] || ${words% %h*} bad.test 22
	done </etc/ssh/ssh_config'
	[[ $output == *'claude-safe-allow bad.test:22'* ]]
	run -1 safe --env tiny --bash 'xclip -selection clipboard -o -t TARGETS'
	[[ $output == *'run claude-safe-allow --paste'* ]]
}

@test "an image's links choose nothing of the host's" {
	cp -a /srv/tiny /srv/links
	ln -s /var/lib/claude-runner /srv/links/opened
	for name in .host .mask dev home tmp var; do
		ln -s /oldroot/var/lib/claude-runner/login "/srv/links/$name"
	done
	ln -s /home/alice/.gitconfig /srv/links/etc/passwd
	echo /planted.so >/srv/links/etc/ld.so.preload
	tar -C /srv/links -cf /srv/links.tar .
	before=$(ls -A /var/lib/claude-runner/login)
	envs create links --from /srv/links.tar
	run -0 in_root links 'test ! -e /opened/login'
	[[ $output != *planted* ]]
	run -0 safe --env links --bash 'echo "$(</etc/passwd)" /opened/*'
	[[ $output == *claude-runner:x:*/opened/projects* && $output != */opened/login* ]]
	[[ $output != *alice@* && $output != */opened/environments* ]]
	[[ $(ls -A /var/lib/claude-runner/login) == "$before" ]]
	envs remove --yes links
}

@test "a Containerfile is built in the root shell, with no context" {
	printf '%s\r\n' 'FROM replaced' 'arg WHO="you all"' 'ENV PATH=/more:$PATH SAID="hi $WHO"' \
		'WORKDIR /a b' 'RUN test "$PWD" = "/a b"' 'WORKDIR "/"' \
		"RUN echo \"\$SAID\" \\" '# between' '  >/note' 'CMD ["x"]' >/srv/Containerfile
	envs create built --containerfile /srv/Containerfile --from "$TINY"
	run -0 safe --env built --bash 'echo "$(</note), $SAID, ${WHO-unset}, $PATH"'
	[[ $output == *'hi you all, hi you all, unset, '*/more:/usr/local/sbin* ]]
	echo 'RUN false' >>/srv/Containerfile
	run -1 envs create broken --containerfile /srv/Containerfile --from "$TINY"
	[[ $output == *'the build failed'* ]]
	echo 'COPY . /' >>/srv/Containerfile
	run -1 envs create broken --containerfile /srv/Containerfile --from "$TINY"
	[[ $output == *'Containerfile:12: COPY: a build sees none of your files'* ]]
	is_tidy
}

@test "an image from a registry brings its PATH, and no setting of Claude's" {
	serve_tiny 5000
	envs create pulled --from localhost:5000/tiny
	run -0 safe --env pulled --bash 'echo "$PATH ${ANTHROPIC_MODEL-unset}"'
	[[ $output == *:/pulled:/bin' unset' ]]
	envs remove --yes pulled
	is_tidy
}

@test "bad input is refused, and leaves nothing" {
	run -1 envs create tiny --from "$TINY"
	[[ $output == *'tiny exists'* ]]
	run -1 envs create ../up --from "$TINY"
	[[ $output == *'no name for an environment'* ]]
	run -1 envs create text --from /srv/Containerfile
	run -125 safe --env missing --bash :
	[[ $output == *'there is no environment missing'* ]]
	run -125 safe --env tiny --no-confine --bash :
	run -2 envs list --discard
	is_tidy
}

@test "list and remove" {
	envs list --json | jq -e --arg tiny "$TINY" 'map(.name) == ["built", "tiny"] and
		(.[1] | .origin == $tiny and .size > 1e6 and now - (.saved | fromdate) < 600)'
	run -1 envs remove built
	envs remove --yes built
	run -0 envs list
	[[ ${#lines[@]} == 2 && ${lines[1]} == tiny*MB*"$TINY" ]]
	is_tidy
}

@test "uninstall takes the images and the ids" {
	grep -q ^claude-runner: /etc/subuid
	rm -rf /srv/{links,links.tar,Containerfile,registry} "$P"/{started,stop,seen}
	uninstall_runner
	host_is_as_before
	[[ -z $(ls -A /dev/shm) ]]
}
