# An environment made from a real Debian, with the real Claude Code in it.
# shellcheck disable=SC2016

load helpers
load network
load environments

# Its script needs more than one uid.
make_repository() {
	mkdir -p /srv/deb/{DEBIAN,usr/bin} /srv/repository
	printf '%s\n' 'Package: greet' 'Version: 1' 'Architecture: all' \
		'Maintainer: tests' 'Description: greets' >/srv/deb/DEBIAN/control
	printf '#!/bin/sh\nchown daemon:mail /usr/bin/greet\n' >/srv/deb/DEBIAN/postinst
	printf '#!/bin/sh\necho greetings\n' >/srv/deb/usr/bin/greet
	chmod 755 /srv/deb/{DEBIAN/postinst,usr/bin/greet}
	dpkg-deb -b /srv/deb /srv/repository/greet.deb
	{
		cat /srv/deb/DEBIAN/control
		echo 'Filename: greet.deb'
		echo "Size: $(stat -c %s /srv/repository/greet.deb)"
		echo "SHA256: $(sha256sum </srv/repository/greet.deb | cut -d' ' -f1)"
	} >/srv/repository/Packages
	ip netns exec far python3 -m http.server -b "$FAR" -d /srv/repository 80 \
		>"$LOGS/repository" 2>&1 3>&- &
	echo $! >>"$LOGS/pids"
	eventually far curl -sf "http://$FAR/Packages"
}

setup_file() {
	prepare_wall
	make_repository
	alice sh -c "echo hidden >secret; echo hidden >$P/.env"
	# The image's one package source is the test's.
	cp "$DEBIAN" /srv/base.tar
	mkdir -p /srv/more/etc/apt
	printf 'deb [trusted=yes] http://%s ./\n' ok.test >/srv/more/etc/apt/sources.list
	printf '%s\n' '# http://bad.test' "http://$FAR" http://notok.test:80 >/srv/more/etc/apt/mirrors
	tar --delete -f /srv/base.tar ./etc/apt/sources.list
	tar -C /srv/more -rf /srv/base.tar ./etc/apt/{sources.list,mirrors}
	envs create one --from /srv/base.tar --yes
	in_root one 'apt-get update && apt-get install -y greet'
}

teardown() { stop_mock; }

@test "the passwd entry names the session's home" {
	session --env one '[[ $(getent passwd "$(id -u)" | cut -d: -f6) == "$HOME" ]]'
}

@test "Claude uses the package, edits the project, and cannot read the home or .env" {
	start_mock "$(call Bash command 'greet >made && chmod +x README && id -un')" \
		"$(call Bash command 'cat /home/alice/secret')" \
		"$(call Bash command 'wc -c <.env')" \
		"$(call Bash command 'touch /usr/bin/new')" \
		"$(call Grep pattern hello)"
	alice_in "$P" claude-safe --env one "${CLAUDE_GO[@]}" </dev/null
	[[ $(call_result 0) == claude-runner ]]
	[[ $(<"$P/made") == greetings && -x $P/README ]]
	[[ $(stat -c %U "$P/made") == alice ]]
	[[ $(call_result 1) == *'No such file'* ]]
	[[ $(call_result 2) == 0 ]]
	[[ $(call_result 3) == *'Read-only'* ]]
	[[ $(call_result 4) == *README* ]]
	is_tidy
}

@test "a second environment lacks the package, and the options file can choose" {
	envs create two --from "$DEBIAN"
	set_options 'env one'
	session greet
	run -127 session --env two greet
	run -127 session 'git --version'
	run -2 session "ls $SHELF"
	set_options ''
	session 'git --version'
}

@test "the root shell has the allowlist and the image's sources, and nothing of yours" {
	set_options 'network-allow a.ok.test'
	run -0 --separate-stderr envs root-shell one --discard --network-allow b.ok.test -- bash -c '
		for host in ok.test a.ok.test b.ok.test bad.test notok.test '"$FAR"'; do
			/usr/lib/apt/apt-helper download-file "http://$host/Packages" "/tmp/$host" \
				&>/dev/null && echo "$host"
		done
		ls -d /home/* /var/lib/claude* /srv/* 2>/dev/null
		stat -c %U:%G /usr/bin/greet
		perl -e '\''$c = "x"; ioctl(STDIN, 0x5412, $c); print "$!\n"'\''
		unshare --mount true || id -u'
	set_options ''
	[[ ${lines[*]} == 'ok.test a.ok.test b.ok.test daemon:mail Operation not permitted 0' ]]
}
